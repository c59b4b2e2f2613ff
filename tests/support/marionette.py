"""Lets Selenium speak straight to Firefox, since Debian has no geckodriver.

Marionette, Firefox's own protocol, has WebDriver's commands as JSON on a socket.
"""

import json
import socket
from itertools import count

from selenium.webdriver.remote.command import Command

COMMANDS = {
    Command.NEW_SESSION: "WebDriver:NewSession",
    Command.QUIT: "Marionette:Quit",
    Command.GET: "WebDriver:Navigate",
    Command.REFRESH: "WebDriver:Refresh",
    Command.SET_WINDOW_RECT: "WebDriver:SetWindowRect",
    Command.SCREENSHOT: "WebDriver:TakeScreenshot",
    Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
    Command.GET_ELEMENT_TEXT: "WebDriver:GetElementText",
    Command.CLICK_ELEMENT: "WebDriver:ElementClick",
    Command.SEND_KEYS_TO_ELEMENT: "WebDriver:ElementSendKeys",
}


class Marionette:
    """A `command_executor` for `selenium.webdriver.Remote`."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._replies = self._socket.makefile("rb")
        self._ids = count()
        assert self._receive()["marionetteProtocol"] == 3

    def _receive(self):
        length = b""
        while (byte := self._replies.read(1)).isdigit():
            length += byte
        assert length, "Firefox has gone"
        return json.loads(self._replies.read(int(length)))

    def execute(self, command, parameters):
        message = json.dumps([0, next(self._ids), COMMANDS[command], parameters]).encode()
        self._socket.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = self._receive()
        if error:
            return {"status": error["error"], "value": error}
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self):
        self._replies.close()
        self._socket.close()
