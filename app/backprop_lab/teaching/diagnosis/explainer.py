"""Puts what was found about a gradient into words, in the learner's notation."""

from collections.abc import Iterable
from dataclasses import dataclass

from backprop_lab.engine.mistakes import MISTAKES
from backprop_lab.runs.phases import phases
from backprop_lab.teaching.diagnosis import known, unknown
from backprop_lab.teaching.diagnosis.candidates import Ids
from backprop_lab.teaching.diagnosis.case import Case
from backprop_lab.teaching.diagnosis.conventions import CONVENTIONS, Conventions
from backprop_lab.teaching.diagnosis.explanation import (
    PIECES,
    Explanation,
    MistakePart,
    OtherConvention,
    listed,
)
from backprop_lab.teaching.diagnosis.layouts import Layout, entries, shape_sentence
from backprop_lab.teaching.diagnosis.notations import Notation
from backprop_lab.teaching.diagnosis.search.formulas import Key
from backprop_lab.teaching.diagnosis.search.search import Change, Lead
from backprop_lab.teaching.diagnosis.search.wording import KINDS, Wording

# The pieces that each method of `Backprop` is responsible for.
PIECES_OF_METHOD = {
    "output_delta": ["output_delta"],
    "send_back": ["send_back"],
    "hidden_slope": ["slope"],
    "accumulate": ["weight_gradient", "bias_gradient"],
    "average": ["weight_gradient", "bias_gradient"],
    "add_penalty": ["penalty"],
    "bias_gradient": ["bias_gradient"],
}


def shape_part(sentence: str) -> MistakePart:
    should = "A gradient has the shape of its parameter"
    return MistakePart(id="wrong_shape", label="Wrong shape", does=sentence, should=should)


def _phase_of_line(key: Key) -> str:
    name, layer = key
    if name in ("dW", "db"):
        return "accumulate"
    return f"{'backward' if name[0] == 'd' else 'forward'}:{layer + 1}"


@dataclass(frozen=True)
class Explainer:
    case: Case
    layout: Layout
    notation: Notation

    def mistakes(self, ids: Ids, lead: Lead | None, conventions: Conventions = ()) -> Explanation:
        """The catalogue's. `lead` has the lines of code, if the search found them too."""
        parts = [
            MistakePart(
                id=name,
                **{key: getattr(MISTAKES[name], key) for key in ("label", "does", "should")},
            )
            for name in ids
        ]
        if lead:
            found = [*map(self._change, lead.changes)]
            parts[0].yours = "\n".join(str(part.yours) for part in found)
            parts[0].right = "\n".join(str(part.right) for part in found)
        pieces = [piece for name in ids for piece in PIECES_OF_METHOD[MISTAKES[name].piece]]
        changed = known.differs(self.case.candidates.gradient(ids), self.case.right)
        return self._whole(
            parts,
            pieces,
            [self._phase_of_mistake(name) for name in ids],
            [layer for change in lead.changes for layer in change.layers] if lead else None,
            conventions,
        ).model_copy(update={"ids": list(ids), "entries": entries(changed, self.case.architecture)})

    def conventions(self, names: Conventions) -> Explanation:
        words = listed([CONVENTIONS[name].words for name in names])
        part = MistakePart(
            id="other_convention",
            label="Right by another convention",
            does=f"Your numbers are right for {words}.",
            should="∂J/∂Θ, for the cost J that the problem gives",
        )
        return self._whole([part], [CONVENTIONS[n].piece for n in names], ["gradient"], None, names)

    def changes(self, lead: Lead) -> Explanation:
        keys = [key for change in lead.changes for key in change.keys]
        parts = [*map(self._change, lead.changes)]
        return self._whole(parts, lead.pieces, map(_phase_of_line, keys), [n for _, n in keys])

    def place(self, clues: unknown.Clues) -> Explanation:
        """For a mistake whose place is known, though its formula is not."""
        first = clues.first
        line = clues.program.formulas.get(first)
        right = Wording(first[0], first[1:], self.notation).line(line) if line else "0"
        part = MistakePart(
            id=f"in_{clues.pieces[0]}",
            label=f"A mistake in {listed([PIECES[piece] for piece in clues.pieces], 'or')}",
            does=clues.text,
            should=right,
        )
        shapes = [shape_part(each.sentence(self.notation)) for each in self.layout.misshapen]
        return self._whole(shapes or [part], clues.pieces, [_phase_of_line(first)], [first[1]])

    def loose_shapes(self) -> Explanation | None:
        """Right numbers in a flat array pass in a printout, but would broadcast in an update."""
        wanted = self.notation.parameters(self.case.problem)
        parts, slots = [], []
        for (layer, part), block in zip(
            self.layout.arrangement.slots, self.layout.blocks, strict=False
        ):
            name = ("Theta" if self.notation.is_theta else "b" if part == "bias" else "W") + str(
                layer + 1
            )
            if name not in wanted or block.values.size != wanted[name].size:
                continue
            shape, needed = block.values.shape, wanted[name].shape
            if shape not in (needed, (1, *needed)) and (1, *shape) != needed:
                parts.append(
                    shape_part(shape_sentence(self.notation.gradient_name(name), shape, needed))
                )
                slots.append((layer + 1, "bias_gradient" if part == "bias" else "weight_gradient"))
        if not parts:
            return None
        return self._whole(
            parts, [piece for _, piece in slots], ["accumulate"], [n for n, _ in slots]
        )

    def _change(self, change: Change) -> MistakePart:
        edit, piece = change.edit, change.pieces[0]
        wording = Wording(change.name, change.layers, self.notation)
        shapes = [
            each.sentence(self.notation)
            for each in self.layout.misshapen
            if each.key in change.keys
        ]
        return MistakePart(
            id=f"{edit.slip.kind}_in_{piece}",
            label=f"{KINDS[edit.slip.kind]} in {PIECES[piece]}",
            does=" ".join([wording.sentence(edit), *shapes]),
            should=wording.line(edit.right),
            yours=wording.line(edit.formula),
            right=wording.line(edit.right),
        )

    def _phase_of_mistake(self, name: str) -> str:
        """The first phase whose numbers it changes."""
        case, phase, last = self.case, MISTAKES[name].phase, len(self.case.architecture.sizes)
        if phase != "backward:hidden":
            return phase.replace("last", str(last))
        changed = known.differs(case.candidates.gradient((name,)), case.right)
        # Θ number 1, at index 0, takes its gradient from the deltas of layer 2.
        layers = [index + 2 for index, *_ in entries(changed, case.architecture)]
        return f"backward:{max(layers, default=last - 1)}"

    def _whole(
        self,
        parts: list[MistakePart],
        pieces: Iterable[str],
        own_phases: Iterable[str],
        layers: list[int] | None,
        conventions: Conventions = (),
    ) -> Explanation:
        case, layout, blamed, own_phases = self.case, self.layout, set(pieces), [*own_phases]
        wrong = entries(layout.wrong(case.right), case.architecture)
        layers = layers or [index + 1 for index, *_ in wrong]
        if layout.is_mistaken:
            parts, layers = (
                [*parts, known.TRANSPOSED],
                layers + [i + 1 for i in layout.arrangement.transposed],
            )
            blamed.add("weight_gradient")
            own_phases.append("accumulate")
        elif wrong and unknown.factor(layout, case.right):
            blamed.add("scale")
        elif "scale" in blamed:
            blamed = blamed - {"scale"} | {"weight_gradient", "bias_gradient"}
        if case.architecture.biases != "trained" and len(blamed) > 1:
            blamed.discard("bias_gradient")
        reworded = self.notation.reworded
        return Explanation(
            ids=[],
            parts=[
                p.model_copy(update={"does": reworded(p.does), "should": reworded(p.should)})
                for p in parts
            ],
            pieces=[piece for piece in PIECES if piece in blamed],
            layers=sorted(set(layers)),
            conventions=[
                OtherConvention(id=n, words=reworded(CONVENTIONS[n].words)) for n in conventions
            ],
            entries=wrong,
            phase=min(own_phases, key=phases(len(case.architecture.sizes)).index),
            layout=layout.arrangement.sentence,
        )
