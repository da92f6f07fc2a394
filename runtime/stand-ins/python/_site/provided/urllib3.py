from _site import web

__permissive__, __path__, __version__ = True, [], "2.2.3"
__getattr__ = web.fallback_for("urllib3")


def request(method, url, body=None, fields=None, **named):
    response = web.request(method, url, data=body or fields, **named)
    response.data = response.content
    return response


class PoolManager:
    request = urlopen = staticmethod(request)

    def __init__(self, *_, **__):
        pass
