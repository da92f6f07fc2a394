# The Docker back end's image. skillscan's own code is not in it: that is sent in when a container starts.
# The base must be Debian or like it, with Python 3.11 or newer.
ARG BASE=debian:bookworm-slim
FROM ${BASE}
COPY image /opt/image
RUN sh /opt/image/install.sh
