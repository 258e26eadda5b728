"""docmining serve"""

import threading
from contextlib import ExitStack

import click

from docmining.cli.interrupts import stop_repeating
from docmining.cli.language import language_option
from docmining.errors import DocminingError
from docmining.translations import translations

_USUAL_PORT = 8000


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), help=f"[default: {_USUAL_PORT}, or the next free one]")
@click.option("--data", metavar="DIR", help="Where collections are kept. [default: your data folder]")
@click.option("--token", envvar="DOCMINING_TOKEN", help="The access token. [default: one kept in the data folder]")
@click.option("--no-browser", is_flag=True, help="Print the link without opening it.")
@click.option("--allow-private-urls", is_flag=True, help="Also fetch links to this computer and its local network.")
@language_option
def command(
    host: str,
    port: int | None,
    data: str | None,
    token: str | None,
    no_browser: bool,
    allow_private_urls: bool,
    language: str,
) -> None:
    """Open the web application, to upload, browse, correct and export."""
    import webbrowser
    from pathlib import Path

    import platformdirs

    from docmining.web.security import is_loopback
    from docmining.web.server import running_link, serving

    _ = translations(language).gettext
    folder = Path(data).expanduser() if data else platformdirs.user_data_path("docmining", False) / "workspace"
    ports = range(_USUAL_PORT, _USUAL_PORT + 20) if port is None else range(port, port + 1)
    with ExitStack() as stack:
        try:
            server = stack.enter_context(serving(folder, host, ports, token, allow_private_urls))
        except DocminingError as error:
            if error.message.code != "already_running" or not (link := running_link(folder)):
                raise
            click.echo(_("docmining is already running. Open this link in your browser:") + f"\n\n    {link}")
            if not no_browser:
                webbrowser.open(link)
            return
        click.echo(_("docmining is running. Open this link in your browser:") + f"\n\n    {server.link}\n")
        click.echo(_("Your collections are kept in {folder}").format(folder=folder))
        click.echo(_("Keep this window open. To stop, choose Quit on the page or press Ctrl-C."))
        if not is_loopback(host):
            click.echo(_("Other computers can connect, without encryption. Anyone with the link has access."), err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=(server.launch_link,), daemon=True).start()
        server.run()
        stop_repeating()
