"""Commands about people: their accounts, their tokens, and what they may find."""

import sys
from typing import Any

import click

from searchapp.access import system
from searchapp.access.accounts import ROLES, Account, Accounts, Role, is_sign_in_set_up
from searchapp.access.audit import audit_command
from searchapp.access.passwords import hash_password
from searchapp.access.readers import of_account, of_vouched
from searchapp.access.sessions import Sessions
from searchapp.cli.terminal import echo_json, json_option, plain
from searchapp.errors import NotFoundError
from searchapp.settings import Settings

_group = click.option("--group", "groups", multiple=True, metavar="GROUP", help="A group's name or number; repeat it.")
_system_user = click.option("--system-user", metavar="USER", help="Have the file permissions of this name or number.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def users(context: click.Context, as_json: bool) -> None:
    """List, add, change and remove accounts. The first one turns sign-in on."""
    if not context.invoked_subcommand:
        context.invoke(list_users, as_json=as_json)


@users.command("list")
@json_option
@click.pass_obj
def list_users(settings: Settings, as_json: bool) -> None:
    """List local accounts, and those who have come through single sign-on."""
    people = [of_account(settings, account) for account in Accounts(settings).current().accounts.values()]
    people += [of_vouched(settings, vouched) for vouched in Sessions(settings).vouched().values()]
    rows = [
        {
            "name": reader.name,
            "role": role,
            "known_as": known_as,
            "system_user": None if reader.uid is None else system.user_name(reader.uid),
            "groups": sorted(reader.groups),
        }
        for reader, role, known_as in people
    ]
    _echo_rows(rows, as_json, "Nobody yet. Add an account with: searchapp users add NAME --role admin")


@users.command("add")
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES), default="reader", show_default=True)
@_group
@_system_user
@click.option("--no-password", is_flag=True, help="For a program, which will use a token.")
@click.pass_obj
def add_user(
    settings: Settings, name: str, role: Role, groups: tuple[str, ...], system_user: str | None, no_password: bool
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    was_open = not (is_sign_in_set_up(settings) or settings.public)
    _check_system_user(system_user)
    Accounts(settings).add(Account(name, role, groups, system_user or "", "" if no_password else _new_password()))
    audit_command(settings, "users add", name=name, role=role, groups=", ".join(groups), system_user=system_user)
    click.echo(f"Added {name.lower()}." + " Sign-in is now on, and results follow file permissions." * was_open)
    if settings.public:
        click.echo("The index is public, so anyone can still search it without an account.")
    elif system_user is None and system.user_named(name):
        click.echo(f"For the system user's file rights, run: searchapp users change {name} --system-user {name}")


@users.command()
@click.argument("name")
@click.option("--role", type=click.Choice(ROLES))
@_group
@_system_user
@click.option("--password", is_flag=True, help="Set a new password, which ends the account's sessions.")
@click.pass_obj
def change(
    settings: Settings, name: str, role: Role | None, groups: tuple[str, ...], system_user: str | None, password: bool
) -> None:
    """Change an account. The groups given replace the old ones; "" clears them, or the system user."""
    _check_system_user(system_user)
    given = {"role": role, "groups": [*filter(None, groups)] if groups else None, "system_user": system_user}
    values: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    if not values and not password:
        raise click.UsageError("Say what to change: --role, --group, --system-user or --password.")
    Accounts(settings).change(name, **values | ({"password": _new_password()} if password else {}))
    audit_command(settings, "users change" + " --password" * password, name=name, **values)
    click.echo(f"Changed {name.lower()}.")


@users.command()
@click.argument("name")
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Remove an account with its tokens, or forget someone from single sign-on. Their sessions end at once."""
    accounts, sessions = Accounts(settings), Sessions(settings)
    if name.lower() in accounts.current().accounts or name.lower() not in sessions.vouched():
        accounts.remove(name)
    sessions.forget(name)
    audit_command(settings, "users remove", name=name)
    click.echo(plain(f"Removed {name.lower()}."))
    if not (is_sign_in_set_up(settings) or settings.public):
        click.echo("No account is left. A running server stays closed; after a restart it is a personal tool again.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def tokens(context: click.Context, as_json: bool) -> None:
    """List, add and revoke API tokens. A token has the rights of its account."""
    if not context.invoked_subcommand:
        context.invoke(list_tokens, as_json=as_json)


@tokens.command("list")
@json_option
@click.pass_obj
def list_tokens(settings: Settings, as_json: bool) -> None:
    """List the tokens, without their secrets."""
    found = Accounts(settings).current().tokens.values()
    rows = [{name: value for name, value in token._asdict().items() if name != "digest"} for token in found]
    _echo_rows(rows, as_json, "No tokens. Add one with: searchapp tokens add ACCOUNT")


@tokens.command("add")
@click.argument("account")
@click.option("--label", default="", help="What it is for.")
@click.option("--days", type=click.IntRange(1, 36500), help="Expire after so many days.")
@click.pass_obj
def add_token(settings: Settings, account: str, label: str, days: int | None) -> None:
    """Make a token and write it to standard output. It cannot be shown again."""
    token, secret = Accounts(settings).add_token(account, label, days)
    audit_command(settings, "tokens add", id=token.id, account=token.account, label=label)
    click.echo(f"Send it as: Authorization: Bearer TOKEN. Undo with: searchapp tokens revoke {token.id}", err=True)
    click.echo(secret)


@tokens.command()
@click.argument("token_id", metavar="ID")
@click.pass_obj
def revoke(settings: Settings, token_id: str) -> None:
    """Make a token useless, at once."""
    Accounts(settings).revoke_token(token_id)
    audit_command(settings, "tokens revoke", id=token_id)
    click.echo(f"Revoked {token_id}.")


@click.command()
@click.argument("path")
@click.option("--user", metavar="NAME", help="Also say whether this person may find it.")
@json_option
@click.pass_obj
def why(settings: Settings, path: str, user: str | None, as_json: bool) -> None:
    """Explain whether a file, a folder or a document's id is indexed, and who may find it."""
    from searchapp.retrieval.why import why as explained

    answer = explained(settings, path, user)
    if as_json:
        return echo_json(answer)
    lines = [answer.path, answer.verdict, *answer.notes]
    lines += [f"{answer.user} is {answer.known_as}."] * bool(answer.known_as)
    for step in answer.permissions:
        outcome = {None: "", True: "passes    ", False: "KEPT OUT  "}[step.admits]
        lines.append(f"  {outcome}{step.place}: open to {step.open_to}")
    return click.echo(plain("\n".join(lines)))


def _new_password() -> str:
    """Never an argument, which every user of the machine could see."""
    if sys.stdin.isatty():
        return hash_password(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return hash_password(sys.stdin.readline().rstrip("\r\n"))


def _check_system_user(name: str | None) -> None:
    if name and not system.user_named_or_numbered(name):
        raise NotFoundError(f"The system knows no user {name}. Check it with: id {name}")


def _echo_rows(rows: list[dict[str, Any]], as_json: bool, when_empty: str) -> None:
    if as_json:
        return echo_json(rows)
    if not rows:
        return click.echo(when_empty)
    lines = [[name.replace("_", " ").upper() for name in rows[0]]]
    lines += [[(", ".join(cell) if isinstance(cell, list) else cell) or "-" for cell in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return click.echo(plain("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)))
