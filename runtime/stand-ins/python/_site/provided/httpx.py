from _site import web

__permissive__, __path__, __version__ = True, [], "0.28.1"
__getattr__ = web.members_of("httpx")
Client, AsyncClient, Response = web.Session, web.AsyncSession, web.Response
