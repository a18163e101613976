using System.Runtime.CompilerServices;

namespace Sketches;

/// <summary>Fails at the point that the file fault.txt names, which is in the folder above the project.</summary>
public static class Fault
{
    public static string At(string point)
    {
        var wanted = System.IO.File.Exists("../fault.txt") ? System.IO.File.ReadAllText("../fault.txt") : "";
        if (wanted == $"{point} overflow")
            Descend();
        if (wanted == $"{point} exit")
            Environment.Exit(3);
        if (wanted == $"{point} thread")
        {
            var thread = new Thread(() => throw new InvalidOperationException("It fails on a thread."));
            thread.Start();
            thread.Join();
        }

        return wanted == point ? throw new InvalidOperationException($"It fails at {point}.") : "from code";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static int Descend() => Descend() + 1;
}
