"""A shop's continuous writes, deletes and searches, with a record of what the cluster acknowledged."""

import itertools
import random
import threading
import time
from collections import Counter

from opensearchpy import helpers

from support.proxy import call

CHURNED = 40  # ids for each writer, few enough that each is deleted and made again many times


class Traffic:
    """Each writer has its own ids and writes through its own URL. `query` must find `matches` untouched products."""

    def __init__(self, name, write_urls, search_url, query, matches, pause=0.02):
        self.name, self.pause = name, pause
        self.expected = {}  # by id: the last acknowledged document and version, or None after a delete
        self.counts = Counter()
        self.refused = Counter()  # by URL and status
        self.failed_searches = []
        self.longest_write = 0
        self._versions = itertools.count(1)
        self._jobs = [(self._write, each) for each in enumerate(write_urls)]
        self._jobs.append((self._search, (search_url, query, matches)))

    def __enter__(self):
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=job, args=arguments) for job, arguments in self._jobs]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *exception):
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _write(self, writer, url):
        chance = random.Random(writer)
        while not self._stop.wait(self.pause):
            id, version = f"churn-{writer}-{chance.randrange(CHURNED)}", next(self._versions)
            document = None if chance.random() < 0.35 else {"title": f"Zither {version} in.", "price": version + 0.5}
            started = time.monotonic()
            status = self._send(url, id, version, document, in_bulk=chance.random() < 0.5)
            self.longest_write = max(self.longest_write, time.monotonic() - started)
            if status in (200, 201, "absent"):
                self.expected[id] = document and (document, version)
                self.counts["writes" if document else "deletes"] += 1
            else:
                self.refused[url, status] += 1

    def _send(self, url, id, version, document, in_bulk):
        if in_bulk:
            action = {"index" if document else "delete": {"_id": id, "version": version, "version_type": "external"}}
            reply = call(url, "POST", f"/{self.name}/_bulk", [action, *filter(None, [document])])
            [outcome] = reply.json["items"][0].values() if reply.status == 200 else [{"status": reply.status}]
        else:
            path = f"/{self.name}/_doc/{id}?version={version}&version_type=external"
            reply = call(url, "PUT" if document else "DELETE", path, document)
            outcome = reply.json | {"status": reply.status}
        return "absent" if outcome.get("result") == "not_found" else outcome["status"]

    def _search(self, url, query, matches):
        while not self._stop.wait(self.pause):
            reply = call(url, "POST", f"/{self.name}/_search", {"query": query, "track_total_hits": True})
            self.counts["searches"] += 1
            found = reply.json.get("hits", {})
            if reply.status != 200 or found["total"]["value"] != matches or not found["hits"]:
                self.failed_searches.append((reply.status, reply.content[:300]))

    def damage(self, client):
        """The ids whose last acknowledged write is lost, and the deleted ones that are back."""
        client.indices.refresh(index=self.name)
        hits = helpers.scan(
            client, {"query": {"ids": {"values": list(self.expected)}}, "version": True}, index=self.name
        )
        stored = {hit["_id"]: (hit["_source"], hit["_version"]) for hit in hits}
        for source, _ in stored.values():
            source.pop("purport", None)
        lost = [id for id, written in self.expected.items() if written and stored.get(id) != written]
        return lost, [id for id, written in self.expected.items() if not written and id in stored]
