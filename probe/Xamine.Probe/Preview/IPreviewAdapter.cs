using Xamine.Probe.Threading;

namespace Xamine.Probe.Preview;

/// <summary>One framework's part of a preview host. Only <see cref="Run"/> is called off the UI thread.</summary>
public interface IPreviewAdapter
{
    UiThread Thread { get; }

    /// <summary>Receives the app's unhandled dispatcher exceptions, which do not end the host.</summary>
    Action<Exception>? OnException { get; set; }

    IClock Clock { get; }

    /// <summary>The class that views and their elements derive from.</summary>
    Type ElementType { get; }

    /// <summary>Creates the app without starting it, calls <paramref name="ready"/>, and runs the UI loop.</summary>
    void Run(Action ready);

    void CloseWindows();

    /// <summary>Gets the documents ready, without running the app's code.</summary>
    void Compile(ShowCall request);

    /// <summary>Updates the app's resources, and returns whether the requested theme exists.</summary>
    bool ApplyTheme(ShowCall request);

    /// <param name="request">The view.</param>
    /// <param name="construct">Makes an instance of a class, whatever its constructor needs.</param>
    object Create(ShowCall request, Func<Type, object> construct);

    object? DesignDataOf(object view, ShowCall request);

    /// <summary>Shows the view in a window.</summary>
    void Open(object view, object? data, ShowCall request);

    /// <summary>Fills in what is known of the window that was opened.</summary>
    void Describe(ShowCall request, ShowReply reply);

    /// <summary>Returns null when the exception has no position in a XAML file.</summary>
    SourcePosition? PositionOf(Exception exception);

    /// <summary>The framework's message for a missing resource {0}, in the current UI culture.</summary>
    string MissingResourceFormat { get; }
}
