"""Compiles LLVM IR with wavec as a persistent worker, one action a file."""

_EXTENSIONS = {"asm": "s", "obj": "o", "hsaco": "hsaco"}

def _wavec_compile(ctx):
    outputs = []
    for source in ctx.files.srcs:
        stem = source.short_path.removeprefix("../").removesuffix("." + source.extension)
        output = ctx.actions.declare_file("%s/%s.%s" % (ctx.label.name, stem, _EXTENSIONS[ctx.attr.filetype]))
        args = ctx.actions.args()
        args.add_all([source, "-o", output, "-mcpu=" + ctx.attr.cpu, "-filetype=" + ctx.attr.filetype])
        args.add_all(ctx.attr.flags)

        # A worker gets the file's lines as a request. Where no worker runs, wavec reads the file itself.
        args.use_param_file("--flagfile=%s", use_always = True)
        args.set_param_file_format("multiline")
        ctx.actions.run(
            executable = ctx.executable.compiler,
            arguments = [args],
            inputs = [source],
            outputs = [output],
            mnemonic = "Wavec",
            use_default_shell_env = True,
            execution_requirements = {"supports-workers": "1", "requires-worker-protocol": "json"},
        )
        outputs.append(output)
    return DefaultInfo(files = depset(outputs))

wavec_compile = rule(
    implementation = _wavec_compile,
    attrs = {
        "srcs": attr.label_list(allow_files = [".ll", ".bc"], mandatory = True),
        "cpu": attr.string(mandatory = True),
        "filetype": attr.string(default = "hsaco", values = _EXTENSIONS.keys()),
        "flags": attr.string_list(),
        "compiler": attr.label(default = ":wavec.sh", allow_files = True, executable = True, cfg = "exec"),
    },
)
