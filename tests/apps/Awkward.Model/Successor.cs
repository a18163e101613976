using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Awkward;

/// <summary>The ways in which the page relaunch starts another process of the app.</summary>
internal static class Successor
{
    private static readonly List<Process?> Started = [];

    /// <summary>Lists each button's name and what it does. <paramref name="quit"/> ends the app normally.</summary>
    public static Dictionary<string, Action> Actions(Action quit) => new()
    {
        ["apply"] = () => StartAnd(quit, "form"),
        ["again"] = () => StartAnd(Exit, "relaunch"),
        ["update"] = () => StartAnd(quit, "updater"),
        ["broken"] = () => StartAnd(quit, "no-such-page"),
        ["hidden"] = () => StartAnd(quit, "form", hasDiagnostics: false),
        ["later"] = () => new Thread(RestartWhenTold) { IsBackground = true }.Start(),
        ["helper"] = () => Start("helper"),
        ["quit"] = quit,
    };

    /// <summary>Starts the real app and ends this process, once the session has taken this one for the app.</summary>
    public static void LaunchWhenServed()
    {
        SpinWait.SpinUntil(() => File.Exists("sessions/awkward-1/run-1/status.json"));
        Launch();
    }

    /// <summary>Runs the two programs that have no UI, in the place of <c>Main</c>.</summary>
    [ModuleInitializer]
    internal static void RunWithoutUi()
    {
        switch (Environment.GetCommandLineArgs())
        {
            case [_, "helper"]:
                Console.WriteLine("helping");
                Thread.Sleep(Timeout.Infinite);
                break;
            case [_, "updater"]:
                // The input ends when the app has.
                Console.In.Read();
                Launch();
                break;
        }
    }

    private static void Launch() => StartAnd(Exit, "form");

    private static void Exit() => Environment.Exit(0);

    private static void RestartWhenTold()
    {
        SpinWait.SpinUntil(() => File.Exists("go"));
        Launch();
    }

    private static void StartAnd(Action end, string page, bool hasDiagnostics = true)
    {
        Start(page, hasDiagnostics);
        end();
    }

    private static void Start(string page, bool hasDiagnostics = true)
    {
        var start = new ProcessStartInfo(Environment.ProcessPath!, page) { RedirectStandardInput = true };
        if (!hasDiagnostics)
            start.Environment["DOTNET_EnableDiagnostics"] = "0";
        Started.Add(Process.Start(start));
    }
}
