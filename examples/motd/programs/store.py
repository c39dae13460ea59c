"""Gives the entry that a path names to whoever knows the password."""

from urllib.parse import unquote

from serving import Handler, serve, settings


class Store(Handler):
    def do_GET(self) -> None:
        entry = settings["entries"].get(self.path[1:])
        if unquote(self.headers.get("X-Password", "")) != settings["password"]:
            self.send_error(403)
        elif entry is None:
            self.send_error(404)
        else:
            self.answer("text/plain", entry)


serve(Store)
