"""The pages assembled, and the server that offers them on loopback."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing
from typing import Any

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from waitress import create_server
from werkzeug.exceptions import HTTPException

from photod.config import Config
from photod.errors import PhotodError, message_of
from photod.web import duplicates, media, photos, rotations, tags, trash
from photod.web.forms import back
from photod.web.guard import HEADERS, Guard
from photod.web.session import BrowserSession, library, session, tell
from photod.web.templating import configured

_THREADS = 6  # as many as a browser's connections
_LARGEST_FORM = 2**20


def make_app(browser_session: BrowserSession) -> Flask:
    app = Flask("photod.web")
    app.extensions["photod"] = browser_session
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_FORM
    configured(app.jinja_env).globals.update(library=library, browser_session=session, preview_url=media.preview_url)
    for pages in (photos, media, duplicates, rotations, tags, trash):
        app.register_blueprint(pages.pages)
    app.post("/undo", endpoint="undo")(_undo)
    app.after_request(_with_headers)
    app.teardown_request(_close_library)
    for kind in (PhotodError, OSError, HTTPException):
        app.register_error_handler(kind, _failed)
    return app


def serve(config: Config, port: int, open_browser: bool, announce: Callable[[str], None]) -> None:
    """Until SIGTERM or Ctrl-C. `announce` is given the page's address."""
    with closing(BrowserSession(config)) as browser_session:
        guard = Guard(make_app(browser_session))
        try:
            server: Any = create_server(guard, host="127.0.0.1", port=port, threads=_THREADS, ident="photod")
        except OSError as error:
            raise PhotodError(f"cannot listen on port {port}: {error.strerror}; choose another with --port") from error
        site = f"http://127.0.0.1:{server.effective_port}"
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        announce(f"{site}/{guard.token}/")
        if open_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(f"{site}/{guard.first_visit}",), daemon=True).start()
        else:
            guard.first_visit = None
        server.run()


def _has_desktop() -> bool:
    """Without one, Python would start a text browser in this terminal."""
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _undo() -> ResponseReturnValue:
    shown = [action for action in library().history(1) if action.id == request.form.get("action", type=int)]
    if not shown:
        raise PhotodError("Something else has been done since that page was shown, so nothing was undone.")
    undone = session().change(lambda library: library.undo(shown[0]))
    for problem in undone.problems:
        tell(problem, True)
    if not undone.problems:
        tell(f"Undid: {undone.description}." + " The trash has been emptied since." * bool(undone.deleted))
    return back()


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _close_library(error: BaseException | None) -> None:
    if "closing" in g:
        g.closing.close()


def _failed(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return render_template("failure.html", message=error.description), error.code or 400
    if request.method == "POST":
        tell(message_of(error), True)
        return back()
    return render_template("failure.html", message=message_of(error)), 404
