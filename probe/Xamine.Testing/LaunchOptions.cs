using System.Text.Json.Serialization;

namespace Xamine.Testing;

/// <summary>How to build and start an app, and what fails its test.</summary>
public sealed class LaunchOptions
{
    /// <summary>The app's own arguments.</summary>
    public IReadOnlyList<string> Arguments { get; init; } = [];

    /// <summary>The build configuration. The default is Debug.</summary>
    public string? Configuration { get; init; }

    /// <summary>The target framework, for a project that has several.</summary>
    public string? Framework { get; init; }

    /// <summary>MSBuild properties.</summary>
    public IDictionary<string, string> Properties { get; } = new Dictionary<string, string>();

    /// <summary>The profile of the project's launchSettings.json. With none named, none applies.</summary>
    public string? LaunchProfile { get; init; }

    /// <summary>Runs what is in the project's bin folder.</summary>
    public bool NoBuild { get; init; }

    /// <summary>The app's working folder. The default is that of the test's source file.</summary>
    public string? WorkingDirectory { get; init; }

    /// <summary>Variables for the app's environment.</summary>
    public IDictionary<string, string> Environment { get; } = new Dictionary<string, string>();

    /// <summary>Pixels per unit, such as 1.5.</summary>
    public double? Scaling { get; init; }

    /// <summary>On Linux, shows the app on the desktop, and not on a private display.</summary>
    public bool Headed { get; init; }

    /// <summary>Allows the commands that change properties.</summary>
    public bool EnableMutation { get; init; }

    /// <summary>Whether an exception or a binding error in the app fails the test. The default is true.</summary>
    public bool FailOnProblems { get; init; } = true;

    /// <summary>The problems that do not fail the test, as a failure prints them. * stands for any text.</summary>
    public IReadOnlyList<string> KnownProblems { get; init; } = [];

    /// <summary>How long each action and assertion may wait. The default is 5 seconds.</summary>
    [JsonIgnore]
    public TimeSpan? Timeout { get; init; }

    /// <summary>The folder in which each test gets one for its trace.</summary>
    public string? ResultsFolder { get; init; }

    [JsonInclude]
    internal double? TimeoutSeconds => Timeout?.TotalSeconds;
}
