namespace Xamine.Probe.Adapters;

/// <summary>The shape of the UI, and the facts that are cheap enough to read for every element.</summary>
public interface IElementTree<T> where T : class
{
    /// <summary>The calling thread's windows, hidden ones too, with the main window first.</summary>
    IReadOnlyList<T> Windows();

    /// <summary>The calling thread's tray icons and application menu. They are roots, and are not windows.</summary>
    IEnumerable<T> SystemMenus();

    /// <summary>Whether the element is one of the windows or of the system menus.</summary>
    bool IsOpenWindow(T element);

    /// <summary>Returns the visual parent, the opener of a popup, or else the logical parent.</summary>
    T? Parent(T element);

    void AddChildren(T element, TreeKind kind, List<T> children);

    /// <summary>The class that selectors and outlines name. A proxy gives that of what it stands for.</summary>
    Type TypeOf(T element);

    /// <summary>Returns a further name that selects the class, such as Menu for a native menu.</summary>
    string? AliasOf(Type type);

    Role RoleOf(Type type);

    T? TemplateOwner(T element);

    /// <summary>Whether the element is a list's container, and for which data item.</summary>
    bool IsRow(T element, out object? item);

    bool IsHidden(T element);

    string? NameOf(T element);

    bool HasName(T element, string name);

    /// <summary>See <see cref="State.HostsWindow"/>.</summary>
    bool HostsWindow(T element);

    /// <summary>Whether the text in and under this element is a secret.</summary>
    bool HoldsSecret(T element);

    /// <summary>Lists the secrets that the element holds, or gets from the controls that made it.</summary>
    IReadOnlyList<string> SecretTexts(T element);

    /// <summary>Returns a hash of the element's place, size and transform within its parent.</summary>
    int PlacementOf(T element);

    /// <summary>Returns the element's top left corner within its parent.</summary>
    Point OffsetOf(T element);

    /// <summary>Fills in the node's name, text, states and extras. A secret's getter is not run.</summary>
    void Describe(T element, Node node, TreeKind kind, bool secret);
}
