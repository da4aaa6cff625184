"""A loopback server for DeepL's SDK, built from the API's reference and its page of limits."""

import json

from tests.rigs.model_server import Fault, HangUp, ModelServer

KEY = "0123abcd-loopback-key:fx"
LONGEST_REQUEST = 128 * 1024
SOURCES = {"DE", "EN", "FR", "JA", "NB", "PT", "ZH"}
TARGETS = SOURCES | {"EN-GB", "EN-US", "PT-BR", "PT-PT", "ZH-HANS", "ZH-HANT"}


class DeepLFault(Fault):
    @property
    def body(self):
        return {"message": self.message}


class DeepLServer(ModelServer):
    """`asked` lists the body of each request to translate, and `characters` is the bill."""

    def __init__(self, respond=str.upper):
        super().__init__(respond)
        self.characters = 0
        self.character_limit = 500_000

    @property
    def environ(self):
        return {"DEEPL_BASE_URL": self.url, "DEEPL_API_KEY": KEY}

    def route(self, method, path, headers, content):
        if headers.get("authorization") != f"DeepL-Auth-Key {KEY}":
            return DeepLFault(403, "Forbidden")
        if path == "/v2/usage":
            return {"character_count": self.characters, "character_limit": self.character_limit}
        if (method, path) != ("POST", "/v2/translate"):
            return DeepLFault(404, "Not found")
        if len(content) > LONGEST_REQUEST:
            return DeepLFault(413, "The request size exceeds the limit.")
        return self._translate(json.loads(content))

    def _translate(self, body):
        self.asked.append(body)
        for field, known in (("source_lang", SOURCES), ("target_lang", TARGETS)):
            if body[field] not in known:
                return DeepLFault(400, f"Value for '{field}' not supported.")
        [source] = body["text"]
        if self.characters + len(source) > self.character_limit:
            return DeepLFault(456, "Quota exceeded")
        answer = self.respond(source)
        if isinstance(answer, Fault):
            return answer
        with self._lock:
            self.characters += len(source)
        if isinstance(answer, HangUp):
            return answer
        translation = {"detected_source_language": body["source_lang"], "text": answer}
        if body.get("show_billed_characters"):
            translation["billed_characters"] = len(source)
        return {"translations": [translation]}
