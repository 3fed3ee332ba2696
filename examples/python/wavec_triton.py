"""Makes Triton's AMD back end use wavec in place of LLVM's code generator, assembler and linker."""

import atexit
import re
import subprocess

from triton.backends.amd.compiler import HIPBackend

from wavec import Worker

KERNEL_NAME = re.compile(r"^define .*\bamdgpu_kernel .*?@(\w+)", re.MULTILINE)


def install(command=("wavec",)):
    """Call it before the first kernel is compiled. Triton still makes and optimizes the LLVM IR."""
    version = subprocess.check_output([*command, "--version"], text=True).strip()
    worker = Worker(command)
    atexit.register(worker.close)

    def make_amdgcn(source, metadata, options):
        metadata["name"] = KERNEL_NAME.search(source)[1]
        metadata["wavec"] = worker.compile(
            source,
            cpu=options.arch,
            file=metadata["name"] + ".llir",
            fpContract="fast" if options.enable_fp_fusion else "on",
            filetype="hsaco",
            assembly=True,
        )
        return metadata["wavec"]["assembly"]

    def make_hsaco(assembly, metadata, options):
        compiled = metadata.pop("wavec", None)
        if compiled is not None and compiled["assembly"] == assembly:
            return compiled["binary"]
        # Triton lets users override a stage's text.
        return worker.assemble(assembly, cpu=options.arch, filetype="hsaco")

    HIPBackend.make_amdgcn = staticmethod(make_amdgcn)
    HIPBackend.make_hsaco = staticmethod(make_hsaco)
    # Keeps wavec's kernels apart from LLVM's in Triton's cache.
    HIPBackend.hash = lambda backend: f"{backend.target} {version}"
