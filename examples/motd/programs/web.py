"""Shows the message that the store has now."""

from html import escape
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from serving import Handler, serve, settings


class Web(Handler):
    def do_GET(self) -> None:
        request = Request(settings["store"] + "/message", headers={"X-Password": quote(settings["password"])})
        with build_opener(ProxyHandler({})).open(request) as response:
            message = response.read().decode()
        self.answer("text/html", f"<h1>{escape(settings['title'])}</h1>\n<p>{escape(message)}</p>\n")


serve(Web)
