import gzip
import io
import zipfile
from email.message import EmailMessage

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from srsly import msgpack_loads

from spacy_relclust.errors import RelclustError
from spacy_relclust.formats.html_text import visible_text
from tests.markup import marked_doc

SIGNATURE = "Thanks,\nZoë Park\n+1 713 555 0100\n"


def message(body=SIGNATURE, **options):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "zoe@example.com", "Grüße"
    mail.set_content(body, **options)
    return mail


def pdf(*pages):
    def named(**entries):
        values = {k: NameObject(v) if isinstance(v, str) else v for k, v in entries.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in values.items()})

    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(300, 300)
        font = named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = named(Font=named(F=font))
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_mail_keeps_its_line_breaks(read, cte, charset):
    (record,) = read("a.eml", message(cte=cte, charset=charset).as_bytes())
    assert (record.id, record.text, record.given["subject"]) == ("a.eml", SIGNATURE, "Grüße")


def test_mail_that_declares_no_charset(read):
    (record,) = read("a.eml", "Message-ID: <1@example.com>\r\n\r\nZoë\r\nPark")
    assert (record.id, record.text) == ("1@example.com", "Zoë\r\nPark")


def test_html_mail_with_an_attachment(read, report):
    mail = message("<div>Zoë Park<br>Norvik</div>", subtype="html")
    mail.add_attachment("not the body", filename="notes.txt")
    assert read("a.eml", mail.as_bytes())[0].text == "Zoë Park\nNorvik"
    assert report.counts == {"attachments not read": 1}


def test_one_bad_message_does_not_end_an_mbox(read, report):
    messages = [
        message(">From here on\nFrom Ada, with love\n").as_bytes(),
        b"Content-Type: text/plain; charset=klingon\n\nQapla\n",
        message(cte="8bit").as_bytes(),
    ]
    mbox = b"".join(b"From - Mon Jan  6 10:00:00 2020\n" + m + b"\n" for m in messages)
    assert [(r.id, r.text) for r in read("a.mbox.gz", gzip.compress(mbox))] == [
        ("a.mbox.gz:1", "From here on\nFrom Ada, with love\n"),
        ("a.mbox.gz:3", SIGNATURE),
    ]
    assert report.counts == {"messages skipped": 1}


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<title>T</title><style>p{}</style><script>a<b</script><h1>A</h1><p>B", "A\n\nB"),
        ("<p>Nor<b>vik</b>\n   <i>&amp;</i> Co<!-- no --></p>", "Norvik & Co"),
        ("Ada<br> Norvik<br/><br>Oslo", "Ada\nNorvik\n\nOslo"),
        ("<div>Ada<br></div><div>Norvik</div>", "Ada\nNorvik"),
        ("<table><tr><td>Ada<td>CEO<tr><td>Tom</table>", "Ada\tCEO\nTom"),
        ("<pre>a\n  b</pre>c\nd", "a\n  b\n\nc d"),
    ],
)
def test_visible_text(html, text):
    assert visible_text(html) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_a_page_whose_declaration_may_be_stale(read, encoding):
    page = '<meta charset="windows-1252"><p>“Zoë”</p>'
    assert read("a.html", page.encode(encoding))[0].text == "“Zoë”"


def test_docx_with_line_breaks_and_tracked_changes(read):
    body = (
        "<w:p><w:r><w:t>Ada Park</w:t><w:br/><w:t>Norvik</w:t></w:r></w:p>"
        "<w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>New &lt;b&gt;</w:t></w:r></w:ins></w:p>"
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    assert read("a.docx", file.getvalue())[0].text == "Ada Park\nNorvik\n\nNew <b>"


def test_pdf_pages_with_and_without_text(read, report):
    assert read("a.pdf", pdf("Ada founded", "", "Norvik."))[0].text == "Ada founded\nNorvik."
    assert report.counts == {"PDF pages with no text layer": 1}
    with pytest.raises(RelclustError, match="OCR"):
        read("scan.pdf", pdf(""))


def test_a_docbin_keeps_its_annotation(read):
    doc = marked_doc("[Ada Park:PERSON] founded [Norvik:ORG]. It grew.")
    doc.user_data |= {"id": "d1", ("._.", "source", None, None): "wire"}
    (record,) = read("a.spacy", DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert (record.id, record.text, record.given["source"]) == ("d1", doc.text, "wire")
    restored = Doc(Vocab()).from_bytes(record.doc_bytes)
    assert [(e.text, e.label_) for e in restored.ents] == [
        ("Ada Park", "PERSON"),
        ("Norvik", "ORG"),
    ]
    assert len(list(restored.sents)) == 2
    strings = msgpack_loads(record.doc_bytes)["strings"]
    assert strings == sorted(strings), "the bytes would change with the hash seed"
