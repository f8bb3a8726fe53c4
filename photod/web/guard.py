"""Who may ask: a browser on this machine, or at the end of a tunnel, that has the token."""

import secrets
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug.exceptions import Forbidden
from werkzeug.utils import redirect

_OWN_NAMES = ("127.0.0.1", "localhost", "::1")  # on any port, since a tunnel may end on another
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """The token is the first part of every path. A cookie would also go to any other server on this machine."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self.token = secrets.token_urlsafe(24)
        # The browser is started with this one, which works once, since other users can read its command line.
        self.first_visit: str | None = secrets.token_urlsafe(24)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given = (shift_path_info(environ) or "").encode()
        if refusal := _refusal(environ):
            return Forbidden(refusal)(environ, start_response)
        if self.first_visit and secrets.compare_digest(given, self.first_visit.encode()):
            self.first_visit = None
            return redirect(f"/{self.token}/")(environ, start_response)
        if not secrets.compare_digest(given, self.token.encode()):
            return Forbidden("Open the address that `photod browse` printed.")(environ, start_response)
        return self._app(environ, start_response)


def _refusal(environ: WSGIEnvironment) -> str | None:
    host, origin = environ.get("HTTP_HOST", ""), environ.get("HTTP_ORIGIN")
    try:
        is_own = urlsplit(f"//{host}").hostname in _OWN_NAMES and "@" not in host
    except ValueError:
        is_own = False
    if not is_own:
        return "This page answers only to localhost."
    if origin != f"http://{host}" and (origin or environ["REQUEST_METHOD"] not in ("GET", "HEAD")):
        return "This page takes requests only from itself."
    return None
