"""Deletes the versions that nothing needs."""

from opensearchpy import OpenSearch

from purport.index.lease import Lease
from purport.index.user import User
from purport.index.versions import Versions
from purport.model.errors import PurportError


def prune_index(client: OpenSearch, name: str, user: User) -> list[str]:
    Versions(client, name).serving()
    with Lease(client, name, "prune"):
        obsolete = [version.index for version in Versions(client, name).obsolete]
        if obsolete and not user.confirm(f"Delete {', '.join(obsolete)}?"):
            raise PurportError(f"Nothing was deleted. To delete {', '.join(obsolete)}, pass --yes.")
        for index in obsolete:
            client.indices.delete(index=index)
    return obsolete
