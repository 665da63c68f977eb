"""Drives the installed kernel xrepl through jupyter_client. jupyter_test.go runs each class."""

import os
import signal
import subprocess
import sys
import time
import unittest

import zmq
from jupyter_client import KernelManager
from jupyter_client.session import Session

PATIENCE = 60  # seconds, after which a hang is a failure
ENDLESS = 'fmt.Fprintln(os.Stdout, "begun"); for {}'


class Kernel(unittest.TestCase):
    """Starts one kernel for the tests of a class."""

    transport = "tcp"
    environment = {}

    @classmethod
    def setUpClass(cls):
        cls.manager = KernelManager(kernel_name="xrepl", transport=cls.transport)
        cls.manager.start_kernel(env=os.environ | cls.environment)
        cls.addClassCleanup(cls.manager.shutdown_kernel, now=True)
        cls.client = cls.manager.client()
        cls.client.start_channels()
        cls.addClassCleanup(cls.client.stop_channels)
        cls.client.wait_for_ready(PATIENCE)

    def reply(self, request):
        while (message := self.client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != request:
            pass
        return message["content"]

    def published(self, request):
        """Yields the kind and content of each message under a request."""
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                yield message["msg_type"], message["content"]

    def finish(self, request):
        """Returns the reply, and each output as its kind and text. Neighbours in one stream are joined."""
        outputs = []
        for kind, content in self.published(request):
            if content.get("execution_state") == "idle":
                return self.reply(request), outputs
            if kind == "stream":
                earlier = outputs.pop()[1] if outputs and outputs[-1][0] == content["name"] else ""
                outputs.append((content["name"], earlier + content["text"]))
            elif kind not in ("status", "execute_input"):
                outputs.append((kind, content.get("evalue") or content["data"]["text/plain"].split("\n")[0]))

    def cell(self, code, **options):
        return self.finish(self.client.execute(code, **options))

    def shows(self, code, *outputs, **options):
        reply, got = self.cell(code, **options)
        self.assertEqual(got, list(outputs))
        return reply

    def begin(self, code):
        """Starts a cell, and waits for the first text that it prints."""
        request = self.client.execute(code)
        next(kind for kind, _ in self.published(request) if kind == "stream")
        return request

    def question(self):
        return self.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"]

    def assertInterrupted(self, request):
        self.assertEqual(self.finish(request)[0].get("ename"), "Interrupted")

    def assertEnds(self):
        self.assertEqual(self.manager.provisioner.process.wait(PATIENCE), 0)


class Cells(Kernel):
    def test_text_tables_and_the_result_keep_their_order(self):
        self.shows(
            'a := xp.Arange(8, xp.Int32).Eval(); fmt.Print("é"); os.Stdout.WriteString("!\\n"); a[1:] - a[:-1]\n!echo shell',
            ("stdout", "é!\n"), ("display_data", "a: int32[8]  split(0)  32 B"),
            ("execute_result", "int32[7]  split(0) sizes 1,2,2,2  28 B"),
            ("stdout", "moved 12 B in 3 transfers\nshell\n"),
        )
        self.shows('fmt.Fprint(os.Stderr, "aside")', ("stderr", "aside"))

    def test_counts_are_those_of_in_and_out(self):
        first = self.cell("6 * 7")[0]["execution_count"]
        self.assertEqual(self.cell("// only a comment")[0]["execution_count"], first + 1)
        self.assertEqual(self.cell(" ")[0]["execution_count"], first + 1)
        self.assertEqual(self.shows('hidden := 1; fmt.Println("no"); 5', silent=True)["execution_count"], first + 1)
        self.assertEqual(self.shows("hidden + 1", ("execute_result", "2"), store_history=False)["execution_count"], first + 1)
        self.shows("nothing", ("error", f"In[{first + 2}]:1:1: undefined: nothing"))
        self.shows(f"_ + Out[{first}]", ("execute_result", "84"))
        history = self.reply(self.client.history(hist_access_type="tail", n=3))["history"]
        self.assertEqual([entry[1:] for entry in history[:2]], [[first + 1, "// only a comment"], [first + 2, "nothing"]])

    def test_an_error_aborts_the_cells_that_were_sent_before_it(self):
        for stop, status in (True, "aborted"), (False, "ok"):
            failing = self.client.execute("time.Sleep(300 * time.Millisecond); panic(1)", stop_on_error=stop)
            waiting = self.client.execute("1")
            self.assertEqual([self.reply(failing)["status"], self.reply(waiting)["status"]], ["error", status])
            self.shows("2", ("execute_result", "2"))

    def test_many_lines_share_few_messages(self):
        texts = []
        for kind, content in self.published(self.client.execute('for i := range 20000 { fmt.Println("→", i) }')):
            if content.get("execution_state") == "idle":
                break
            texts += [content["text"]] if kind == "stream" else []
        self.assertEqual("".join(texts), "".join(f"→ {i}\n" for i in range(20000)))
        self.assertLess(len(texts), 1000)

    def test_a_goroutine_prints_after_its_cell(self):
        request = self.client.execute('go func() { for _, err := os.Stat("go"); err != nil; _, err = os.Stat("go") {}; fmt.Println("late") }()')
        self.assertEqual(self.finish(request)[1], [])
        open("go", "w").close()
        self.assertEqual(next(self.published(request))[1]["text"], "late\n")

    def test_positions_are_in_code_points(self):
        code = 's := "𝄞é"; xp.Aran(3)'
        reply = self.reply(self.client.complete(code, len(code) - 3))
        self.assertEqual((reply["matches"], code[reply["cursor_start"]:reply["cursor_end"]]), (["Arange"], "Aran"))
        self.assertEqual(self.reply(self.client.complete("xp.Qq"))["matches"], [])
        code = '"𝄞𝄞𝄞𝄞𝄞𝄞" + strings.ToUpper'
        self.assertIn("func ToUpper(", self.reply(self.client.inspect(code, len(code) - 2))["data"]["text/plain"])
        self.assertFalse(self.reply(self.client.inspect("nothing"))["found"])

    def test_small_requests(self):
        self.assertEqual([self.reply(self.client.is_complete(code))["status"] for code in ("for {", "1 + 1")], ["incomplete", "complete"])
        self.assertEqual(self.reply(self.client.comm_info())["comms"], {})
        self.assertEqual(self.reply(self.client.kernel_info())["language_info"]["name"], "go")
        with self.manager.connect_hb() as heart:
            heart.send(b"beat")
            self.assertEqual(heart.poll(PATIENCE * 1000) and heart.recv(), b"beat")

    def test_load_proposes_the_next_cell(self):
        with open("piece.go", "w") as file:
            file.write("loaded := 1\n")
        self.assertEqual(self.shows("%load piece.go")["payload"], [{"source": "set_next_input", "text": "loaded := 1", "replace": False}])

    def test_standard_input_asks_for_each_line(self):
        request = self.client.execute("var n int; fmt.Scanln(&n); for in := bufio.NewScanner(os.Stdin); in.Scan(); { n += len(in.Text()) }; n")
        for line in "40", "ab", "\x04":
            self.assertEqual(self.question(), "")
            self.client.input(line)
        self.assertEqual(self.finish(request)[1], [("execute_result", "42")])
        self.shows("_, err := fmt.Scan(&n); err", ("execute_result", "EOF"), allow_stdin=False)

    def test_the_debugger_asks_for_commands(self):
        request = self.client.execute("%debug xp.Map(func(x int64) int64 { return x + 1 }, xp.Arange(4));")
        for line in "print x + 777", "quit":
            self.assertEqual(self.question(), "(debug) ")
            self.client.input(line)
        self.assertRegex(self.finish(request)[1][0][1], "(?m)777$")

    def test_an_interrupt_stops_the_cell_and_keeps_the_names(self):
        self.cell("kept := 5")
        for interrupt in self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT):
            for code in ENDLESS, "for { fmt.Println(kept) }", "!echo begun; sleep 600":
                request = self.begin(code)
                interrupt()
                self.assertInterrupted(request)
            request = self.client.execute("fmt.Scan(&kept)")
            self.question()
            interrupt()
            self.assertInterrupted(request)
        self.manager.interrupt_kernel()  # between cells
        time.sleep(0.3)
        self.shows("kept", ("execute_result", "5"))

    def test_a_failing_exit_does_not_end_the_kernel(self):
        self.shows("os.Exit(3)", ("error", "exit status 3; the kernel goes on, with its arrays"))
        self.shows("1", ("execute_result", "1"))

    def test_a_wrong_signature_is_dropped(self):
        self.cell("runs := 0")
        with zmq.Context.instance().socket(zmq.DEALER) as shell:
            shell.connect(f"tcp://{self.manager.ip}:{self.manager.shell_port}")
            shell.send(b"no message")
            for key in b"wrong", b"":
                Session(key=key).send(shell, "execute_request", {"code": "runs++"})
            session = Session(key=self.manager.session.key)
            sent = session.send(shell, "kernel_info_request", {})
            self.assertTrue(shell.poll(PATIENCE * 1000))
            self.assertEqual(session.recv(shell)[1]["parent_header"]["msg_id"], sent["msg_id"])
        self.shows("runs", ("execute_result", "0"))


class Restart(Kernel):
    def test_a_restart_forgets_and_a_shutdown_ends(self):
        for now in False, True:
            self.cell("old := 1")
            self.begin(ENDLESS)
            self.manager.restart_kernel(now=now)
            self.client.wait_for_ready(PATIENCE)
            self.shows("old", ("error", "In[1]:1:1: undefined: old"))
        self.begin(ENDLESS)
        self.assertEqual(self.client.shutdown(reply=True, timeout=PATIENCE)["content"], {"status": "ok", "restart": False})
        self.assertEnds()


class RestartOverIPC(Restart):
    transport = "ipc"


class Exit(Kernel):
    def test_exit_ends_the_kernel(self):
        self.assertEqual(self.shows("exit")["payload"], [{"source": "ask_exit", "keepkernel": False}])
        self.assertEnds()


class NoDevices(Kernel):
    environment = {"XREPL_DEVICES": "gpu", "CUDA_VISIBLE_DEVICES": ""}
    cause = "GPU"

    def test_each_cell_says_why(self):
        for _ in range(2):
            self.assertRegex(self.cell("1")[0]["evalue"], f"(?s){self.cause}.*No cell can run")


class NoTopology(NoDevices):
    environment = {"XREPL_TOPOLOGY": "gone.txt"}
    cause = "gone.txt"


class Orphan(unittest.TestCase):
    def test_the_kernel_ends_with_its_parent(self):
        parent = "import os, jupyter_client.manager as m; k, _ = m.start_new_kernel(kernel_name='xrepl'); print('ready', flush=True); os._exit(0)"
        # The kernel shares the pipe, which ends only when both have.
        self.assertEqual(subprocess.run([sys.executable, "-c", parent], stdout=subprocess.PIPE, timeout=PATIENCE).stdout, b"ready\n")


if __name__ == "__main__":
    unittest.main()
