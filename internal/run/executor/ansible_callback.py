"""Tells the runner what a playbook gave to set_stats, and which hosts it ran on.

It is no stdout callback and needs no enabling, so it runs beside whichever the user has chosen.
"""

import json
import os

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "notification"
    CALLBACK_NAME = "clout_report"
    CALLBACK_NEEDS_ENABLED = False

    missed_a_play = False

    def v2_playbook_on_no_hosts_matched(self) -> None:
        self.missed_a_play = True

    def v2_playbook_on_stats(self, stats: "ansible.executor.stats.AggregateStats") -> None:
        outputs = {}
        for values in stats.custom.values():
            outputs.update(values)
        report = {"stats": outputs, "missedAPlay": self.missed_a_play, "hosts": list(stats.processed)}
        with open(os.environ["CLOUT_ANSIBLE_REPORT"], "w", encoding="utf-8") as file:
            json.dump(report, file, default=str)
