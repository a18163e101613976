namespace Xamine.Probe.Adapters;

/// <summary>What a framework means for the stacks and the heap of its app. Any thread may call this.</summary>
public interface IRuntimeFacts
{
    FrameworkMethods Landmarks { get; }

    /// <summary>The class that every window derives from.</summary>
    Type WindowType { get; }

    /// <summary>Whether the class is a user control or a page.</summary>
    bool IsView(Type type);

    bool IsClosedWindow(object candidate);

    /// <summary>Reports layout and styling until the result is disposed. Not every framework can.</summary>
    IDisposable? TimeLayout(LayoutLog log);

    /// <summary>Names a style that <see cref="TimeLayout"/> has reported. Call this on the UI thread.</summary>
    StyleTime DescribeStyle(object style);
}
