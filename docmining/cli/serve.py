"""docmining serve"""

import threading
from contextlib import ExitStack

import click

from docmining.cli.interrupts import stop_repeating
from docmining.cli.localisation import language_option
from docmining.errors import DocminingError
from docmining.translations import translations

_USUAL_PORT = 8000


@click.command("serve")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, readable=False), metavar="[FOLDER]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {_USUAL_PORT}, or the next free one]")
@click.option("--data", metavar="DIR", help="Where collections are kept. [default: your data folder]")
@click.option("--token", envvar="DOCMINING_TOKEN", help="The access token. [default: one kept in the data folder]")
@click.option("--no-browser", is_flag=True, help="Print the link without opening it.")
@click.option("--allow-private-urls", is_flag=True, help="Also fetch links to this computer and its local network.")
@language_option
def command(
    paths: tuple[str, ...],
    host: str,
    port: int | None,
    data: str | None,
    token: str | None,
    no_browser: bool,
    allow_private_urls: bool,
    language: str,
) -> None:
    """Open the web application, to upload, browse, correct and export.

    Any folders or files that you name become a new collection.
    """
    import webbrowser
    from pathlib import Path

    import platformdirs

    from docmining.web.security import is_loopback
    from docmining.web.server import running_links, serving

    _ = translations(language).gettext
    folder = Path(data).expanduser() if data else platformdirs.user_data_path("docmining", False) / "workspace"
    ports = range(_USUAL_PORT, _USUAL_PORT + 20) if port is None else range(port, port + 1)
    with ExitStack() as stack:
        try:
            server = stack.enter_context(serving(folder, host, ports, token, allow_private_urls))
        except DocminingError as error:
            if error.message.code != "already_running" or not (links := running_links(folder)):
                raise
            page = _uploaded(links[0], paths, language)
            links = [link.replace("/?", f"{page}?") for link in running_links(folder)]
            click.echo(_("docmining is already running. Open this link in your browser:") + f"\n\n    {links[-1]}")
            if not no_browser:
                webbrowser.open(links[0])
            return
        click.echo(_("docmining is running. Open this link in your browser:") + f"\n\n    {server.link}\n")
        click.echo(_("Your collections are kept in {folder}").format(folder=folder))
        click.echo(_("Keep this window open. To stop, choose Quit on the page or press Ctrl-C."))
        if not is_loopback(host):
            click.echo(_("Other computers can connect, without encryption. Anyone with the link has access."), err=True)

        def open_page() -> None:
            page = "/"
            try:
                page = _uploaded(server.link, paths, language)
            except DocminingError as error:
                click.echo(f"docmining: {error.message.text(_)}", err=True)
            if not no_browser:
                webbrowser.open(server.launch_link.replace("/?", f"{page}?"))

        threading.Thread(target=open_page, daemon=True).start()
        server.run()
        stop_repeating()


def _uploaded(link: str, paths: tuple[str, ...], language: str) -> str:
    """Return the path of the page to open."""
    from docmining.web.client import upload

    if not paths:
        return "/"
    click.echo(translations(language).gettext("Copying the files into a new collection…"))
    return upload(link, paths, language)
