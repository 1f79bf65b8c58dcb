"""`purport demo`."""

PROXY_PORT = 9201
INDEX = "purport-demo"
