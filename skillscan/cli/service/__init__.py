"""The commands of the service: `serve`, `worker` and `token`."""
