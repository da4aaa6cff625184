"""The packages whose translations `precision.py` reads. Their text belongs to their authors.

The packages were put into sets before any finding in them was read.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Files(NamedTuple):
    """Where translations are. `{code}` stands for a language, and `{name}` for any path."""

    translation: str
    source: str = ""  # a gettext or XLIFF file holds its own sources


class Package(NamedTuple):
    folder: str  # its name and version
    registry: str
    files: tuple[Files, ...]


class Translation(NamedTuple):
    path: Path
    source: Path | None
    language: str


def package(folder: str, registry: str, *files: Files) -> Package:
    return Package(folder, registry, files)


GETTEXT = Files("{name}/locale/{code}/LC_MESSAGES/{domain}.po")
READMES = Files("README.{code}.md", "README.md")
SETS = {
    "build": [
        package("django-5.2", "PyPI wheel", GETTEXT),
        package(
            "node-red-editor-client-5.0.7",
            "npm, as @node-red/editor-client",
            Files("locales/{code}/{name}.json", "locales/en-US/{name}.json"),
        ),
        package("ecc-universal-2.0.0", "npm", Files("docs/{code}/{name}.md", "{name}.md")),
        package("vconsole-3.15.1", "npm", Files("{name}_{code}.md", "{name}.md")),
    ],
    "first": [
        package("wagtail-7.0", "PyPI wheel", GETTEXT),
        package("video.js-8.24.1", "npm", Files("dist/lang/{code}.json", "dist/lang/en.json")),
        package(
            "pdf2zh_next-2.9.0", "PyPI sdist", Files("docs/{code}/{name}.md", "docs/en/{name}.md")
        ),
        package("aiogram-3.31.0", "PyPI sdist", Files("docs/locale/{code}/LC_MESSAGES/{name}.po")),
    ],
    "second": [
        package("sphinx-8.2.3", "PyPI wheel", GETTEXT),
        package("django_allauth-65.21.1", "PyPI sdist", GETTEXT),
        package("php-symfony-validator-5.4.53", "Debian", Files("{name}/validators.{code}.xlf")),
        package(
            "openai_agents-0.24.0", "PyPI sdist", Files("docs/{code}/{name}.md", "docs/{name}.md")
        ),
        package(
            "mcp_feedback_enhanced-2.8.5",
            "PyPI sdist",
            Files("docs/{code}/{name}.md", "docs/en/{name}.md"),
            READMES,
            Files("{name}/locales/{code}/translation.json", "{name}/locales/en/translation.json"),
        ),
    ],
    "third": [
        package("wtforms-3.3.2", "PyPI wheel", GETTEXT),
        package(
            "flask_security-5.9.2",
            "PyPI wheel",
            Files("{name}/translations/{code}/LC_MESSAGES/{domain}.po"),
        ),
        package(
            "docusaurus-theme-translations-3.10.2",
            "npm, as @docusaurus/theme-translations",
            Files("locales/{code}/{name}.json", "locales/base/{name}.json"),
        ),
        package("egg-4.0.10", "npm", READMES),
        package("get-shit-done-cc-1.42.3", "npm", READMES),
        package("oh-my-opencode-4.19.4", "npm", READMES),
        package("openclaw-2026.2.9", "npm", Files("docs/{code}/{name}.md", "docs/{name}.md")),
    ],
    "fourth": [
        package("django_cms-5.1.3", "PyPI wheel", GETTEXT),
        package("pretalx-2026.2.1", "PyPI wheel", GETTEXT),
        package(
            "mirador-4.0.0",
            "npm",
            Files("src/locales/{code}/translation.json", "src/locales/en/translation.json"),
        ),
        package(
            "vendure-admin-ui-3.7.3",
            "npm, as @vendure/admin-ui",
            Files("static/i18n-messages/{code}.json", "static/i18n-messages/en.json"),
        ),
        package(
            "modern-js-builder-doc-2.60.0",
            "npm, as @modern-js/builder-doc",
            Files("docs/{code}/{name}.md", "docs/en/{name}.md"),
        ),
    ],
    "fifth": [
        package("horizon-27.0.0", "PyPI wheel", GETTEXT),
        package("django_photologue-3.20", "PyPI wheel", GETTEXT),
        package("django_two_factor_auth-1.18.1", "PyPI wheel", GETTEXT),
        package("oojs-ui-0.54.2", "npm", Files("dist/i18n/{code}.json", "dist/i18n/en.json")),
        package(
            "openmrs-esm-patient-chart-app-12.3.4",
            "npm, as @openmrs/esm-patient-chart-app",
            Files("translations/{code}.json", "translations/en.json"),
        ),
        package("tower-of-babel-1.0.0", "npm", Files("{name}.{code}.md", "{name}.md")),
        package("learnyoubash-2.1.0", "npm", Files("{name}.{code}.md", "{name}.en.md")),
        package("hexo-theme-next-8.29.0", "npm", Files("docs/{code}/{name}.md", "{name}.md")),
    ],
    "sixth": [
        package(
            "pydantic_resolve-6.3.0",
            "PyPI sdist",
            Files("docs/{name}.{code}.md", "docs/{name}.md"),
            READMES,
        ),
        package("count-to-6-0.8.5", "npm", Files("{name}.{code}.md", "{name}.md")),
        package(
            "codex_fastapi_cabinet-0.1.1",
            "PyPI sdist",
            Files("docs/{code}/{name}.md", "docs/{name}.md"),
        ),
        package(
            "intlayer-docs-8.9.6",
            "npm, as @intlayer/docs",
            Files("docs/{code}/{name}.md", "docs/en/{name}.md"),
        ),
        package(
            "adminjs-7.8.17",
            "npm",
            Files("src/locale/(?!ua/){code}/translation.json", "src/locale/en/translation.json"),
        ),
        package(
            "flask_admin-2.2.1",
            "PyPI wheel",
            Files("{name}/translations/{code}/LC_MESSAGES/{domain}.po"),
        ),
        package(
            "apostrophe-4.32.2",
            "npm",
            Files("modules/{name}/i18n/i18n/{code}.json", "modules/{name}/i18n/i18n/en.json"),
        ),
        package("postorius-1.3.13", "PyPI wheel", GETTEXT),
        package(
            "stream-chat-react-12.8.1",
            "npm",
            Files("dist/i18n/{code}.json", "dist/i18n/en.json"),
        ),
    ],
    "seventh": [
        package("ccbt-0.1.0", "PyPI sdist", Files("docs/{code}/{name}.md", "docs/en/{name}.md")),
        package("tree_sitter_analyzer-3.0.0", "PyPI sdist", Files("{name}_{code}.md", "{name}.md")),
        package(
            "iobroker.javascript-10.3.0",
            "npm",
            Files("docs/{code}/{name}.md", "docs/en/{name}.md"),
        ),
        package("makemehapi-7.1.0", "npm", Files("{name}.{code}.md", "{name}.md")),
        package("learn-generators-1.7.2", "npm", Files("{name}.{code}.md", "{name}.md")),
        package("django_postman-4.6", "PyPI wheel", GETTEXT),
        package("django_debug_toolbar-9.0.0", "PyPI wheel", GETTEXT),
        package("Trac-1.6", "PyPI sdist", GETTEXT),
        package(
            "esri-calcite-components-2.13.2",
            "npm, as @esri/calcite-components",
            Files(
                "dist/calcite/{name}/messages_{code}.json", "dist/calcite/{name}/messages_en.json"
            ),
        ),
        package(
            "shopify-polaris-13.9.5",
            "npm, as @shopify/polaris",
            Files("locales/{code}.json", "locales/en.json"),
        ),
    ],
    "wide": [
        package("django_oscar-4.2.1", "PyPI wheel", GETTEXT),
        package("mezzanine-6.1.1", "PyPI wheel", GETTEXT),
        package("django_filer-3.6.0", "PyPI wheel", GETTEXT),
        package("django_helpdesk-2.6.1", "PyPI wheel", GETTEXT),
        package(
            "flask_appbuilder-5.3.1",
            "PyPI wheel",
            Files("{name}/translations/{code}/LC_MESSAGES/{domain}.po"),
        ),
        package("converse.js-14.0.0", "npm", Files("src/i18n/locales/{code}/{name}.po")),
        package(
            "pyTelegramBotAPI-4.37.1", "PyPI sdist", Files("docs/source/locales/{code}/{name}.po")
        ),
        package("php-symfony-form-5.4.53", "Debian", Files("{name}/validators.{code}.xlf")),
        package("php-symfony-security-core-5.4.53", "Debian", Files("{name}/security.{code}.xlf")),
        package(
            "tldraw-assets-5.1.1",
            "npm, as @tldraw/assets",
            Files("translations/{code}.json", "translations/main.json"),
        ),
        package(
            "scratch-l10n-6.1.116",
            "npm",
            Files("editor/interface/{code}.json", "editor/interface/en.json"),
        ),
        package(
            "matrix-react-sdk-3.114.0",
            "npm",
            Files("src/i18n/strings/{code}.json", "src/i18n/strings/en_EN.json"),
        ),
        package(
            "alfresco-adf-core-9.0.0",
            "npm, as @alfresco/adf-core",
            Files("{name}/i18n/{code}.json", "{name}/i18n/en.json"),
        ),
        package(
            "fastapi-0.100.0",
            "PyPI sdist",
            Files("docs/{code}/docs/{name}.md", "docs/en/docs/{name}.md"),
        ),
        package("learnyounode-4.2.2", "npm", Files("{name}.{code}.md", "{name}.md")),
        package("javascripting-2.7.4", "npm", Files("{name}_{code}.md", "{name}.md")),
        package(
            "functional-javascript-workshop-1.0.6", "npm", Files("{name}.{code}.md", "{name}.md")
        ),
        package("how-to-markdown-1.6.0", "npm", Files("{name}/{code}.md", "{name}/en.md")),
        package("oh-my-claude-sisyphus-5.5.0", "npm", READMES),
    ],
}
_PARTS = {
    "code": r"(?P<code>CN|[a-z]{2,3}(?:[_@-][A-Za-z]{2,8})*)",
    "name": r"(?P<name>.+)",
    "domain": r"[^/]+",
}


def translations(data: Path, one: Package) -> Iterator[Translation]:
    """Yield each translated file of a package that has a source, in the order of their paths."""
    folder = data / one.folder
    if not folder.is_dir():
        raise SystemExit(f"Unpack {one.folder} ({one.registry}) into {folder}.")
    for files in one.files:
        pattern = re.compile(files.translation.replace(".", r"\.").format(**_PARTS))
        for path in sorted(folder.rglob("*" + Path(files.translation).suffix)):
            found = pattern.fullmatch(path.relative_to(folder).as_posix())
            if not found or re.match(r"en\b|en_|(?:ref|cli|web|em|qqq)$", found["code"]):
                continue
            language = "zh-CN" if found["code"] == "CN" else found["code"]
            source = folder / files.source.format(**found.groupdict()) if files.source else None
            if source is None or source.is_file():
                yield Translation(path, source, language)
