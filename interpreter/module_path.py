from interpreter.commands.model import Command
from interpreter.scope import Scope
from interpreter.session import Session


def find_in_modules(session: Session, scope: Scope, name: str) -> Command | None:
    return None
