from _site import web

__permissive__, __path__, __version__ = True, [], "3.11.0"
__getattr__ = web.fallback_for("aiohttp")


class ClientSession(web.AsyncSession):
    def request(self, *given, **named):
        pending = super().request(*given, **named)
        response = pending.value
        text, content = response.text, response.content
        response.text = lambda *_, **__: web.Pending(text)
        response.read = lambda: web.Pending(content)
        response.json = lambda **_: web.Pending(web.jsonlib.loads(text))
        return pending


def request(*given, **named):
    return ClientSession().request(*given, **named)
