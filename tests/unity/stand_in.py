"""Playing a scene's real scripts on the harness's stand-in for Unity.

unity/Checks/Harness/Player.cs is the other half.
"""

import json
import subprocess

import numpy as np

from tests.unity.asset_files import IMPORTED, Assets, references
from tests.unity.dotnet import ENVIRONMENT


class StandIn:
    """Iterate over its messages, and `reply` to each. Then `exit` and `log` are set.

    A message holds "agents" and "stats", for a trainer or a model, or else "shown", for a person.
    With `areas`, a trainer is connected. `faults` are those of unity/Checks/Harness/Faults.cs.
    `inspector` holds the game settings that a user has typed into the prefab.
    """

    def __init__(
        self,
        dotnet,
        project,
        scene,
        *arguments,
        areas=0,
        editor=False,
        parameters=None,
        inspector=None,
        keyboard=False,
        faults=None,
        aspect=16 / 9,
    ):
        assets = Assets(project)
        first = assets.guids[project.assets / "Scenes" / f"{scene}.unity"]
        # Whatever a user has since chosen in the Inspector.
        model = {"fileID": IMPORTED[".onnx"][0], "guid": assets.guids[project.model]}
        behavior = {"m_Model": model, "m_BehaviorType": str(int(keyboard))}
        typed = [{"name": name, "value": str(value)} for name, value in (inspector or {}).items()]
        chosen = {"BehaviorParameters": behavior, "Arena": {"gameSettings": typed}}
        files, wanted = {}, [first]
        for guid in wanted:
            if guid not in files:
                files[guid] = assets.objects(assets.paths[guid]) if guid in assets.paths else {}
                for fields in files[guid].values():
                    fields |= chosen.get(fields["class"], {})
                inner = references(list(files[guid].values()))
                wanted += {reference["guid"] for reference in inner if "guid" in reference}
        self.objects = files[first].values()
        job = {"scene": first, "files": files, "areas": areas, "editor": editor}
        job |= {"faults": faults or {}, "width": round(720 * aspect)}
        job["matrix"] = assets.settings("DynamicsManager")["m_LayerCollisionMatrix"]
        path = project.path.parent / "job.json"
        path.write_text(json.dumps(job | {"parameters": parameters or {}}))
        self._process = subprocess.Popen(
            dotnet.command("play", path, *arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=ENVIRONMENT,
            encoding="utf-8",
        )
        self.exit, self.log = None, ""

    def __iter__(self):
        with self._process as process:
            for line in process.stdout:
                message = json.loads(line)
                if "exit" in message:
                    self.exit, self.log = message["exit"], "\n".join(message["log"])
                    self.field_of_view = message["fieldOfView"]
                    return
                yield message
        raise RuntimeError("The harness threw an exception: see its standard error.")

    def reply(self, **reply):
        print(json.dumps(reply), file=self._process.stdin, flush=True)

    def act(self, message, policy, **reply):
        seen = [agent["observation"] for agent in message["agents"] if not agent["done"]]
        self.reply(actions=policy(np.array(seen, np.float32)).tolist() if seen else [], **reply)

    def run(self, policy):
        for message in self:
            self.act(message, policy)
        return self

    def run_recurrent(self, step):
        """`step` takes an observation and a memory, and returns an action and the next memory.

        As in ML-Agents' ModelRunner, a last observation clears the memory and is then run as well.
        """
        memories = {}
        for message in self:
            actions, outputs = [], {}
            for agent in message["agents"]:
                if agent["done"]:
                    memories.pop(agent["id"], None)
                seen = np.array(agent["observation"], np.float32)
                action, outputs[agent["id"]] = step(seen, memories.get(agent["id"], 0))
                actions += [] if agent["done"] else [action.tolist()]
            memories |= outputs
            self.reply(actions=actions)
        return self


def idle(observations):
    return np.zeros((len(observations), 2), np.float32)


def waving(observations):
    """Keeps the arm moving near home, and depends on what it sees."""
    return np.tanh(observations[:, [6, 10]] * [2, -3] - observations[:, [10, 9]] + [0, 0.3])
