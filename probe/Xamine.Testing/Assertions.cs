namespace Xamine.Testing;

/// <summary>Starts an assertion that waits. Import it with <c>using static</c>.</summary>
public static class Assertions
{
    /// <summary>Starts an assertion about an element.</summary>
    public static LocatorAssertions Expect(Locator locator) => new(locator, isNegated: false);

    /// <summary>Starts an assertion about a window from <see cref="XamineApp.InWindow"/>.</summary>
    public static WindowAssertions Expect(XamineWindow window) => new(window);
}
