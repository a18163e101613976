using Xamine.Probe.Threading;

namespace Xamine.Probe.Preview;

/// <summary>One framework's part of a preview host. All but <see cref="Run"/> is called on the UI thread.</summary>
public interface IStage
{
    UiThread Thread { get; }

    /// <summary>What the app's code has thrown at the dispatcher, which the host outlives.</summary>
    Action<Exception>? OnException { get; set; }

    IClock Clock { get; }

    /// <summary>Makes the app's object and resources without starting it, calls <paramref name="ready"/>, and runs the UI loop.</summary>
    void Run(Action ready);

    void CloseWindows();

    /// <summary>Gets the documents ready, without running the app's code.</summary>
    void Compile(ShowCall request);

    /// <summary>Brings the app's resources up to date, and returns whether it has the theme.</summary>
    bool Dress(ShowCall request);

    /// <param name="request">The view.</param>
    /// <param name="construct">Makes an instance of a class, whatever its constructor needs.</param>
    object Create(ShowCall request, Func<Type, object> construct);

    object? DesignDataOf(object view, ShowCall request);

    /// <summary>Shows the view in a window.</summary>
    void Open(object view, object? data, ShowCall request);

    /// <summary>Fills in what is known of the window that was opened.</summary>
    void Describe(ShowCall request, ShowReply reply);

    /// <summary>Null when the exception has no place in a XAML file.</summary>
    SourcePosition? PositionOf(Exception exception);

    /// <summary>The framework's message for a missing static resource, in the current UI culture. {0} is the key.</summary>
    string MissingResourceFormat { get; }
}
