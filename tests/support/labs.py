"""Drives a lab with no socket, on a clock that moves only when work is done or time is let pass."""

import json
from itertools import count

from backprop_lab.data.tables.table import no_tables
from backprop_lab.engine.trainer import Trainer
from backprop_lab.live.lab import Action, Lab
from backprop_lab.live.messages import parse
from backprop_lab.live.player import Player
from backprop_lab.live.policy import Policy
from backprop_lab.runs.limits import Limits
from tests.support.client import decode

TURN = 0.003


class MadeUpClock:
    """Each step of training takes `step_seconds` of it, and each frame `frame_seconds`."""

    def __init__(self, monkeypatch):
        self.now, self.step_seconds, self.frame_seconds = 0.0, 0.0005, 0.0
        train, frame = Trainer.train, Player.frame

        def timed_train(trainer, batches, step):
            reached = train(trainer, batches, step)
            self.now += (reached - step) * self.step_seconds
            return reached

        def timed_frame(player, done):
            self.now += self.frame_seconds
            return frame(player, done)

        monkeypatch.setattr(Trainer, "train", timed_train)
        monkeypatch.setattr(Player, "frame", timed_frame)

    def __call__(self):
        return self.now


class DrivenLab:
    """It gets a turn whenever it asks, and its frames are acknowledged while `acknowledges`."""

    def __init__(self, clock, policy=None, **memory):
        self.clock, self.policy, self._ids = clock, policy or Policy(), count(1)
        self.lab = Lab(Limits(), no_tables, clock, self.policy, **memory)
        self.acknowledges = True

    @property
    def step(self):
        return self.lab.player.run.step

    def send(self, kind, weight=0, **fields):
        number = next(self._ids)
        self.lab.inbox.add(parse(json.dumps({"type": kind, "id": number, **fields})), weight)
        return number

    def run_for(self, seconds):
        """Lets that much time pass, and returns all that the client was sent."""
        lab, clock, sent = self.lab, self.clock, []
        end = clock.now + seconds
        while clock.now < end and not lab.is_over:
            task = lab.next_action(TURN)
            if isinstance(task, Action):
                if output := task.do():
                    sent.append(decode(output))
                if isinstance(output, bytes) and self.acknowledges:
                    lab.acknowledge()
            elif task.for_turn:
                lab.has_turn = True
            else:
                assert task.until > clock.now, "a wait that is over already would spin"
                clock.now = min(task.until, end)
        return sent

    def do(self, kind, **fields):
        """Sends a command, and returns what the client is sent in the next second."""
        self.send(kind, **fields)
        return self.run_for(1)
