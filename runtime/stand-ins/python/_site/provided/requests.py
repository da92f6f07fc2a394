from _site import web

__permissive__, __path__, __version__ = True, [], "2.32.3"
__getattr__ = web.members_of("requests")
Session = session = web.Session
Response = web.Response
