using System.Globalization;
using System.Net;
using System.Net.Sockets;

namespace Awkward;

/// <summary>Lets the suite use one process for many tests. The suite sends a page's name before each test.</summary>
internal static class Remote
{
    /// <summary>
    /// Connects to the suite, if the suite has named a port. <paramref name="showPage"/> replaces all windows with
    /// a new one, and calls its second argument when that window has been drawn.
    /// </summary>
    public static void Connect(Action<string, Action> showPage)
    {
        if (Environment.GetEnvironmentVariable("AWKWARD_REMOTE_PORT") is { } port)
            new Thread(() => Serve(port, showPage)) { IsBackground = true }.Start();
    }

    private static void Serve(string port, Action<string, Action> showPage)
    {
        using var client = new TcpClient(AddressFamily.InterNetwork);
        client.Connect(IPAddress.Loopback, int.Parse(port, CultureInfo.InvariantCulture));
        using var reader = new StreamReader(client.GetStream());
        while (reader.ReadLine() is { } page)
            showPage(page, () => client.GetStream().Write("shown\n"u8));

        // The suite has ended, and may have had no chance to end the app.
        Environment.Exit(0);
    }
}
