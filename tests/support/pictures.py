"""Pictures drawn for tests, and a loopback host for them."""

import math
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

RED, WHITE, NAVY, GREEN, YELLOW, SKIN = "#c81e28", "#fbfbf8", "#1c2750", "#2e8b47", "#f2d422", "#d9a07c"


def encoded(picture, kind="PNG", **options):
    data = BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def rose(colour, background):
    picture = Image.new("RGB", (200, 200), background)
    pen = ImageDraw.Draw(picture)
    pen.line([100, 100, 100, 195], GREEN, 5)
    for turn in range(7):
        x, y = 100 + 28 * math.cos(turn * 0.9), 85 + 28 * math.sin(turn * 0.9)
        pen.ellipse([x - 24, y - 24, x + 24, y + 24], colour, "#999999")
    return picture


def model(shirt, trousers="#555555", full_length=False):
    picture = Image.new("RGB", (160, 400), "white")
    pen = ImageDraw.Draw(picture)
    pen.ellipse([58, 8, 102, 50], "#2a1a10")
    pen.ellipse([62, 20, 98, 68], SKIN)
    pen.rectangle([24, 110, 136, 200], SKIN)
    pen.rectangle([38, 110, 122, 200], "white")
    pen.rectangle([24, 68, 136, 112], shirt)
    pen.rectangle([44, 68, 116, 200], shirt)
    pen.polygon([44, 200, 116, 200, 116, 390, 86, 390, 80, 240, 74, 390, 44, 390], trousers)
    return picture if full_length else picture.crop((0, 0, 160, 235))


def label(text):
    picture = Image.new("RGB", (520, 260), "white")
    ImageDraw.Draw(picture).text((30, 100), text, "black", ImageFont.load_default(44))
    return picture


@contextmanager
def picture_host(routes):
    """Each path has its bytes, the address that it redirects to, or a function that answers. `.asked` logs paths."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            answer = routes.get(self.path)
            if callable(answer):
                return answer(self)
            body = answer if isinstance(answer, bytes) else b""
            self.send_response(404 if answer is None else 200 if body else 302)
            self.send_header("Content-Length", len(body))
            if isinstance(answer, str):
                self.send_header("Location", answer)
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
