"""Making pages, and reading them back."""

import base64

import lxml.html
from support import stylo

from stylotools import api

NASTY = "<script>document.title='owned'</script> $\\frac{$ =1+1"


def page(tmp_path, *flags, stdin=b""):
    stylo("report", "-o", tmp_path / "r.html", *flags, stdin=stdin)
    return lxml.html.fromstring((tmp_path / "r.html").read_text())


def reported(tmp_path, results, **look):
    api.report(results, tmp_path / "r.html", **look)
    return lxml.html.fromstring((tmp_path / "r.html").read_text())


def words(root):
    return " ".join(root.body.text_content().split())


def figures(root):
    return [base64.b64decode(source.partition(",")[2]).decode() for source in root.xpath("//img/@src")]
