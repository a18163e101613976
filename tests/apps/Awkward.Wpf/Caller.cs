using System.Diagnostics;
using System.IO.Pipes;
using System.Runtime.InteropServices;

namespace Awkward;

/// <summary>Runs a program as MCP clients, shells and terminals do on Windows.</summary>
internal static class Caller
{
    /// <summary>What version 1 of the MCP SDK for TypeScript passes to a server.</summary>
    private static readonly string[] PassedOn =
    [
        "APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PROCESSOR_ARCHITECTURE", "SYSTEMDRIVE",
        "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE", "PROGRAMFILES",
    ];

    /// <summary>The arguments are a way to run the program, and then its command line.</summary>
    public static int Run(string[] args)
    {
        // One redirected stream makes the other two ours.
        var start = new ProcessStartInfo(args[1]) { RedirectStandardInput = args[0] != "stripped" };
        start.RedirectStandardError = !start.RedirectStandardInput;
        args.Skip(2).ToList().ForEach(start.ArgumentList.Add);
        switch (args[0])
        {
            case "stripped":
                // Wine's own variables are no part of a Windows environment.
                start.Environment.Keys
                    .Where(name => !PassedOn.Contains(name.ToUpperInvariant()))
                    .Where(name => !name.StartsWith("WINE", StringComparison.Ordinal))
                    .ToList().ForEach(name => start.Environment.Remove(name));
                return Finish(Process.Start(start)!);
            case "with-pipe":
                return RunWithPipe(start);
            case "in-job":
                AssignProcessToJobObject(CreateJobObjectW(IntPtr.Zero, IntPtr.Zero), new IntPtr(-1));
                return Finish(Process.Start(start)!);
            case "elevated":
                (start.RedirectStandardInput, start.UseShellExecute, start.Verb) = (false, true, "runas");
                return Process.Start(start) is null ? 1 : 0;
            default:
                return RunHolding(start, args[0]["holding=".Length..]);
        }
    }

    private static int RunWithPipe(ProcessStartInfo start)
    {
        using var pipe = new AnonymousPipeServerStream(PipeDirection.In, HandleInheritability.Inheritable);
        var code = Finish(Process.Start(start)!);
        pipe.DisposeLocalCopyOfClientHandle();
        var hasEnded = Task.Run(pipe.ReadByte).Wait(TimeSpan.FromSeconds(10));
        Console.WriteLine(hasEnded ? "the pipe has ended" : "the pipe is still open");
        return code;
    }

    /// <summary>Holds the file as a scanner does, until a moment after a draft has appeared beside it.</summary>
    private static int RunHolding(ProcessStartInfo start, string file)
    {
        using var held = new FileStream(file, FileMode.Open, FileAccess.Read, FileShare.Read);
        var program = Process.Start(start)!;
        while (!program.WaitForExit(10) && Directory.GetFiles(Path.GetDirectoryName(held.Name)!).Length == 1)
            continue;
        program.WaitForExit(300);
        held.Dispose();
        return Finish(program);
    }

    private static int Finish(Process program)
    {
        program.WaitForExit();
        return program.ExitCode;
    }

    [DllImport("kernel32.dll")]
    private static extern IntPtr CreateJobObjectW(IntPtr security, IntPtr name);

    [DllImport("kernel32.dll")]
    private static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
}
