using System.Reflection;
using Xamine.Probe.Values;

namespace Xamine.Probe.Elements;

/// <summary>The members of a text editor that is no text box: a class with text that it can select.</summary>
public sealed class TextEditorMembers
{
    private readonly PropertyInfo _text;
    private readonly MethodInfo _selectAll;
    private readonly PropertyInfo? _isReadOnly;
    private readonly PropertyInfo? _selectionLength;
    private readonly PropertyInfo? _caret;

    private TextEditorMembers(Type type, PropertyInfo text, MethodInfo selectAll)
    {
        _text = text;
        _selectAll = selectAll;
        _isReadOnly = Member<bool>(type, "IsReadOnly");
        _selectionLength = Member<int>(type, "SelectionLength");
        _caret = Member<int>(type, "CaretOffset") ?? Member<int>(type, "CaretIndex");
    }

    public static TextEditorMembers? Of(Type type) =>
        Member<string>(type, "Text") is { CanWrite: true } text
        && type.GetMethod("SelectAll", Type.EmptyTypes) is { } selectAll
            ? new TextEditorMembers(type, text, selectAll)
            : null;

    public string? Text(object editor) => Read(_text, editor) as string;

    public bool IsReadOnly(object editor) => Read(_isReadOnly, editor) is true;

    public int SelectionLength(object editor) => Read(_selectionLength, editor) as int? ?? 0;

    public void SelectAll(object editor) => _selectAll.Invoke(editor, null);

    public void MoveCaretToEnd(object editor)
    {
        if (_selectionLength is { CanWrite: true })
            _selectionLength.SetValue(editor, 0);
        if (_caret is { CanWrite: true })
            _caret.SetValue(editor, Text(editor)?.Length ?? 0);
    }

    private static PropertyInfo? Member<T>(Type type, string name) =>
        MemberPath.Find(type, name) is { } property && property.PropertyType == typeof(T) ? property : null;

    private static object? Read(PropertyInfo? property, object editor)
    {
        try
        {
            return property?.GetValue(editor);
        }
        catch (TargetInvocationException)
        {
            // An editor that has no document may throw, and the rest of the tree must still be read.
            return null;
        }
    }
}
