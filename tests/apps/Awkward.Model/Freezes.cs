using System.IO;
using System.Net;
using System.Net.Sockets;

namespace Awkward;

/// <summary>Each method holds its thread until the file "blocked" is deleted, and its twin lets it go on.</summary>
public static class Freezes
{
    private static readonly object Gate = new();

    public static void OnResult() => _ = UntilReleased().Result;

    public static async void OnAwait() => await UntilReleased();

    public static void OnLock()
    {
        HoldGate();
        lock (Gate) // waits for the gate
            GC.KeepAlive(Gate);
    }

    public static async void OnLockElsewhere() => await Task.Run(OnLock);

    public static void OnSpin()
    {
        var released = UntilReleased();
        while (!released.IsCompleted) { }
    }

    public static async void OnSpinElsewhere() => await Task.Run(OnSpin);

    public static void OnSleep()
    {
        for (var released = UntilReleased(); !released.IsCompleted;)
            Thread.Sleep(200);
    }

    public static void OnRead()
    {
        using var socket = SlowServer();
        socket.Receive(new byte[1]);
    }

    public static async void OnReadAsync()
    {
        using var socket = SlowServer();
        await socket.ReceiveAsync(new byte[1], SocketFlags.None);
    }

    /// <summary>Lets a test freeze an app that has no probe yet.</summary>
    public static async void OnRequest()
    {
        if (Environment.GetEnvironmentVariable("AWKWARD_FREEZES") is null)
            return;
        while (!File.Exists("freeze"))
            await Task.Delay(20);
        OnResult();
    }

    private static Task<bool> UntilReleased()
    {
        File.WriteAllText("blocked", "");
        return Task.Run(async () =>
        {
            while (File.Exists("blocked"))
                await Task.Delay(20);
            return true;
        });
    }

    private static void HoldGate()
    {
        using var taken = new Barrier(2);
        new Thread(() =>
        {
            lock (Gate)
            {
                var released = UntilReleased();
                taken.SignalAndWait();
                released.Wait(); // holds the gate
            }
        }).Start();
        taken.SignalAndWait();
    }

    private static Socket SlowServer()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        var client = new Socket(SocketType.Stream, ProtocolType.Tcp);
        client.Connect(listener.LocalEndpoint);
        var server = listener.AcceptSocket();
        listener.Stop();
        UntilReleased().ContinueWith(_ => server.Dispose(), TaskScheduler.Default);
        return client;
    }
}
