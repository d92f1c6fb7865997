"""Email: a file of one message, or an mbox. The text is the body, with its line breaks."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.errors import MessageError
from email.message import EmailMessage

import webencodings

from ..errors import RelclustError
from ..record import Record
from .html_text import visible_text
from .source import Source

# The time of day tells an mbox's separator from a line of prose that nobody escaped.
_SEPARATOR = re.compile(rb"From \S* .*\d:\d\d|From \S*\s*$")
_ESCAPED_FROM = re.compile(rb"^>(>*From )")
_HEADERS = ("subject", "from", "to", "cc", "date")
#: What mail programs declare when they do not know.
_UNDECLARED = (None, "us-ascii", "ascii", "ansi_x3.4-1968", "unknown-8bit")


def read(source: Source) -> Iterator[Record]:
    if not source.start().startswith(b"From "):
        yield from _record(source, source.stream.read(), "")
        return
    for number, message in enumerate(_messages(source), 1):
        try:
            yield from _record(source, message, f":{number}")
        except RelclustError as error:
            source.report.add("messages skipped", str(error))


def _messages(source: Source) -> Iterator[bytes]:
    # The standard library's `mailbox` needs a path, so it reads neither gzip nor a pipe.
    lines: list[bytes] = []
    source.stream.readline()
    for line in source.stream:
        if _SEPARATOR.match(line):
            yield _joined(lines)
            lines = []
        else:
            lines.append(_ESCAPED_FROM.sub(rb"\1", line))
    yield _joined(lines)


def _joined(lines: list[bytes]) -> bytes:
    # The blank line after each message belongs to the mbox.
    return b"".join(lines[:-1] if lines and lines[-1].isspace() else lines)


def _record(source: Source, data: bytes, part: str) -> Iterator[Record]:
    origin = source.shown + part
    message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if not message.keys():
        raise RelclustError(f"{origin}: not an email: it starts with no headers")
    try:
        text = _body(source, message, "plain")
        if not text.strip():
            text = visible_text(_body(source, message, "html"))
        fields = {name: str(message[name]) for name in _HEADERS if name in message}
        identifier = str(message.get("message-id", "")).strip("<> \t\r\n")
        attachments = sum(part.is_attachment() for part in message.walk())
    except (UnicodeError, LookupError) as error:
        raise RelclustError(
            f"{origin}: the message cannot be decoded ({error}). If it declares no character "
            "set, name one with --encoding"
        ) from None
    except (MessageError, ValueError, AttributeError, TypeError) as error:
        raise RelclustError(f"{origin}: the message's headers are malformed ({error})") from None
    if attachments:
        source.report.add("attachments not read", origin, attachments)
    if not text.strip():
        source.report.add("messages with no text skipped", origin)
        return
    row = {"id": identifier or source.name + part, "text": text, **fields}
    yield Record.from_json(row, origin=origin)


def _body(source: Source, message: EmailMessage, subtype: str) -> str:
    body = message.get_body((subtype,))
    if body is None:
        return ""
    charset = body.get_content_charset()
    encoding = source.options.encoding if charset in _UNDECLARED else charset
    return webencodings.decode(body.get_payload(decode=True), encoding, "strict")[0]
