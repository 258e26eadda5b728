"""One question to a server that speaks OpenAI's chat API, as Ollama, llama.cpp and most hosted services do."""

import asyncio
import os
import re
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass, field

import httpx
import msgspec

from docmining import limits
from docmining.errors import DocminingError, UsageError
from docmining.parallel import WAKE_SECONDS
from docmining.reading.links.link_listing import background_loop
from docmining.reading.links.routes import CONNECT_SECONDS, certificates, proxy_for

KEY_VARIABLE = "DOCMINING_ASSISTANT_KEY"
_PATH = "/chat/completions"
_THIS_COMPUTER = re.compile(r"localhost|127\.[\d.]+|::1")
_TOO_LONG = re.compile(r"context|too long|too large", re.IGNORECASE)  # servers share no code for this error
_BY_STATUS = {401: "assistant_key", 403: "assistant_key", 404: "assistant_not_found", 429: "assistant_busy"}
_QUOTED_CHARACTERS = 200  # of a server's error


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]


@dataclass(frozen=True)
class Assistant:
    """A model on a server. `address` is the server's base URL, such as http://localhost:11434/v1."""

    address: str
    model: str
    key: str = field(default_factory=lambda: os.environ.get(KEY_VARIABLE, ""), repr=False)

    def __post_init__(self) -> None:
        try:
            url = self.url
        except httpx.InvalidURL as error:
            raise UsageError("assistant_address") from error
        # A password or a key in the address would show wherever the address does.
        if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
            raise UsageError("assistant_address")
        if not self.model.strip():
            raise UsageError("assistant_needs_model")
        if not re.fullmatch(r"[!-~]*", self.key.strip()):
            raise UsageError("assistant_key", host=url.host)

    @property
    def url(self) -> httpx.URL:
        url = httpx.URL(self.address.strip())
        return url.copy_with(path=(url.path.rstrip("/").removesuffix(_PATH) or "/v1") + _PATH)

    def ask(self, prompt: str, waiting: Callable[[], None]) -> str:
        """`waiting` is called several times a second. If it raises, the connection closes, and the server stops."""
        with background_loop() as loop:
            posted = asyncio.run_coroutine_threadsafe(self._post(prompt), loop)
            while not wait([posted], WAKE_SECONDS).done:
                waiting()
        status, body = posted.result()
        if status == httpx.codes.OK:
            return self._reply(body)
        said = " ".join(body.decode(errors="replace").split())
        if status not in _BY_STATUS and (status == httpx.codes.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(said)):
            raise DocminingError("assistant_context", model=self.model)
        said = said.replace(key, "…") if (key := self.key.strip()) else said
        details = {"host": self.url.host, "model": self.model, "status": status, "said": said[:_QUOTED_CHARACTERS]}
        raise DocminingError(_BY_STATUS.get(status, "assistant_failed"), **details)  # type: ignore[arg-type]

    async def _post(self, prompt: str) -> tuple[int, bytes]:
        """No redirect is followed, so the prompt and the key go to this address only."""
        url, key = self.url, self.key.strip()
        request = {"model": self.model.strip(), "messages": [{"role": "user", "content": prompt}]}
        try:
            async with (
                asyncio.timeout(limits.ASSISTANT_SECONDS),
                httpx.AsyncClient(
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                    proxy=None if _THIS_COMPUTER.fullmatch(url.host) else proxy_for(url),
                    verify=certificates(os.environ.get("SSL_CERT_FILE")),
                    timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
                    trust_env=False,
                ) as client,
                client.stream("POST", url, json=request) as response,
            ):
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    if len(body := body + chunk) > limits.PAGE_BYTES:
                        raise DocminingError("reply_too_long", most=limits.REPLY_CHARACTERS)
                return response.status_code, bytes(body)
        except TimeoutError:
            raise DocminingError("assistant_timeout", host=url.host, minutes=limits.ASSISTANT_SECONDS // 60) from None
        except (httpx.HTTPError, ValueError, ImportError):  # the last two for a proxy of a kind that httpx lacks
            raise DocminingError("assistant_unreachable", host=url.netloc.decode()) from None

    def _reply(self, body: bytes) -> str:
        try:
            choice = msgspec.json.decode(body, type=_Completion).choices[0]
        except (msgspec.DecodeError, IndexError):
            raise DocminingError("assistant_not_found", host=self.url.host, model=self.model) from None
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise DocminingError("assistant_refused", model=self.model)
        if choice.finish_reason == "length":
            raise DocminingError("assistant_context", model=self.model)
        return choice.message.content or ""
