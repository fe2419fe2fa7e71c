"""Usage: browser.py PAGE [STEP...]
       browser.py --start FOLDER

Opens a page in headless Chromium and takes these steps in turn:
  js:CODE      prints the value of an expression, as a line of JSON
  key:NAME     presses a key, such as Tab, Enter or ArrowRight
  type:TEXT    types
  scheme:NAME  makes the system's theme light or dark
  shot:FILE    saves a picture of the whole page
Fails if the page raises an error or asks for anything but itself.

Chromium is slow to start. --start leaves one running and prints its pid; with BROWSER_FOLDER=FOLDER,
later runs use that one, one at a time, each in a private context.
"""
import base64
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowRight": 39, "ArrowDown": 40}
WIDTH, HEIGHT = 1200, 900
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]


def start_chromium(folder: str) -> subprocess.Popen[bytes]:
    """Chromium reads requests from file 3 and answers on file 4, which are named pipes in the folder."""
    flags = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--hide-scrollbars",
             f"--user-data-dir={folder}/profile", f"--window-size={WIDTH},{HEIGHT}", *OFFLINE]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium's sandbox does not work for root
    os.mkfifo(f"{folder}/requests")
    os.mkfifo(f"{folder}/answers")
    with open(f"{folder}/requests", "r+b", 0) as requests, open(f"{folder}/answers", "r+b", 0) as answers:
        return subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *flags],
                                stdin=requests, stdout=answers, stderr=subprocess.DEVNULL)


def open_pipe(path: str, mode: int) -> int:
    """Does not wait for the other end, which never comes if Chromium has ended."""
    pipe = os.open(path, mode | os.O_NONBLOCK)
    os.set_blocking(pipe, True)
    return pipe


class Browser:
    """One tab, driven by the DevTools protocol."""

    def __init__(self, folder: str) -> None:
        self.requests = open(open_pipe(f"{folder}/requests", os.O_WRONLY), "wb")
        self.answers = open_pipe(f"{folder}/answers", os.O_RDONLY)
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        self.context = self.call("Target.createBrowserContext")
        target = self.call("Target.createTarget", url="about:blank", width=WIDTH, height=HEIGHT, **self.context)
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.tab = self.session["sessionId"]

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            more = os.read(self.answers, 1 << 20)
            if not more:
                sys.exit("Chromium has ended")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "id" not in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: Any) -> Any:
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.requests.write(json.dumps(request).encode() + b"\0")
        self.requests.flush()
        while "id" not in (message := self.receive()):
            pass
        if "error" in message:
            sys.exit(f"{method}: {message['error']}")
        return message["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events
                if event["method"] == method and event.get("sessionId") == self.tab]

    def open(self, url: str) -> None:
        for domain in "Page", "Network", "Runtime", "Log":
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, code: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            sys.exit(f"{code}: {answer['result']}")
        return answer["result"].get("value")

    def step(self, kind: str, value: str) -> None:
        if kind == "js":
            print(json.dumps(self.evaluate(value)))
        elif kind == "key":
            for event in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=event, key=value, code=value,
                          windowsVirtualKeyCode=KEY_CODES[value], text="\r" if value == "Enter" else "")
        elif kind == "type":
            self.call("Input.insertText", text=value)
        elif kind == "scheme":
            self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": value}])
            self.evaluate("new Promise(requestAnimationFrame)")
        elif kind == "shot":
            width, height = self.evaluate("[innerWidth, document.documentElement.scrollHeight]")
            picture = self.call("Page.captureScreenshot", captureBeyondViewport=True,
                                clip={"x": 0, "y": 0, "width": width, "height": height, "scale": 1})
            pathlib.Path(value).write_bytes(base64.b64decode(picture["data"]))
        else:
            sys.exit(__doc__)

    def close(self) -> None:
        self.session = {}
        self.call("Target.disposeBrowserContext", **self.context)
        while self.unread:  # the next run must not start in the middle of a message
            self.receive()


def visit(folder: str, page: str, *steps: str) -> None:
    url = pathlib.Path(page).resolve().as_uri()
    browser = Browser(folder)
    try:
        browser.open(url)
        for step in steps:
            browser.step(*step.split(":", 1))
    finally:
        browser.close()
    requests = [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")]
    errors = browser.seen("Runtime.exceptionThrown") + browser.seen("Log.entryAdded")
    if errors or requests != [url]:
        sys.exit(f"errors: {errors}\nrequests: {requests}")


def main(*arguments: str) -> None:
    if arguments[0] == "--start":
        print(start_chromium(arguments[1]).pid)
    elif "BROWSER_FOLDER" in os.environ:
        visit(os.environ["BROWSER_FOLDER"], *arguments)
    else:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, start_chromium(folder) as chromium:
            try:
                visit(folder, *arguments)
            finally:
                chromium.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
