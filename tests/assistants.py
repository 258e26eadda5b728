"""Stand-ins for a language model, and for its server."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCHEME = {
    "bong-da": "F1",
    "nau-an": "F2.1",
    "du-lich": "F2.2",
    "suc-khoe": "F2.3",
    **dict.fromkeys(["ngan-hang", "nong-nghiep", "giao-thong", "truong-hoc"], "F3"),
}
FOLDERS = """\
F1 | Sân cỏ | Các trận đấu
F2 | Sống vui | Ăn, chơi và khỏe
F2.1 | Bếp | Món ăn
F2.2 | Đi xa | Điểm đến
F2.3 | Thuốc thang | Bệnh tật
F3 | Việc công | Kinh tế và xã hội"""


def sample_of(prompt):
    return re.findall(r"^(\d+): (.*)", prompt.partition("<sample>")[2].partition("</sample>")[0], re.MULTILINE)


def reply_to(prompt, topics, folders=FOLDERS):
    """It knows the sample texts by their last words in the prompt. Without the prompt's top it loses its way."""
    if not (code := re.match(r"Reference: (\w+)", prompt)):
        return "Bạn muốn tôi làm gì với các văn bản này?"
    whole = {topic: " ".join(" ".join(texts).split()) for topic, texts in topics.items()}
    places = [
        f"{number}: " + next((SCHEME[topic] for topic, text in whole.items() if line[-40:] in text), "none")
        for number, line in sample_of(prompt)
    ]
    return "\n".join([f"REPLY {code[1]}", folders, *places, "END"])


def completion(content, finish_reason="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


@contextmanager
def chat_server(answer):
    """`answer` turns a prompt into a status and a JSON body. The server lists the requests that it was `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append({"path": self.path, "key": self.headers["Authorization"], **body})
            status, reply = answer(body["messages"][0]["content"])
            with suppress(OSError):  # the client has given up
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.address = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
