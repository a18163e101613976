using Xamine.Probe.Experiments;

namespace Xamine.Probe.Reload;

/// <summary>Replaces the whole value of one member.</summary>
internal sealed class Assignment
{
    private readonly AssignStep _step;
    private readonly CompiledPatch _patch;
    private readonly LiveObjects _objects;
    private readonly ILiveMembers _members;
    private readonly Transaction _transaction;
    private readonly object _target;
    private readonly ClrMember _member;
    private readonly IManagedProperty? _managed;
    private readonly bool _differsFromLiteral;

    /// <summary>This must come before any step runs, since another step may change the value.</summary>
    public Assignment(
        AssignStep step, CompiledPatch patch, LiveObjects objects, ILiveMembers members, Transaction transaction)
    {
        (_step, _patch, _objects, _members, _transaction) = (step, patch, objects, members, transaction);
        (_target, _member) = (objects.Owner(step.Target), objects.Resolve(step.Member));
        _managed = members.Managed(_target, _member);
        _differsFromLiteral = step.IsReachable && _managed is not null && DiffersFromLiteral(_managed);
    }

    public void Run()
    {
        var kind = new XamlDescriber(_members).KindOf(_member);
        var hasItems = _step.Old.Form == MarkupForm.Items || _step.New.Form == MarkupForm.Items;
        if (kind == MemberKind.Dictionary)
        {
            ResetDictionary();
        }
        else if (kind == MemberKind.List && (_managed is null || hasItems))
        {
            ResetList();
        }
        else if (_managed is null)
        {
            var value = _member.Type is null ? null : _member.GetValue(_target);
            _transaction.OnUndo(() => _member.SetValue(_target, value));
        }
        else if (WasSetSince(_managed))
        {
            if (_step.Old.Literal is null || _step.Old.Literal != _step.New.Literal)
                _transaction.Kept.Add(new KeptMember { Name = _member.Name, Source = _patch.PositionAt(_step.Line) });
            return;
        }
        else
        {
            Reset(_managed);
        }

        if (_step.New.Fragment is { } fragment)
            _patch.Load(fragment, _objects.TargetOf(_step.Target));
    }

    /// <summary>Whether a parent, code or the user has overridden the markup, as after a restart too.</summary>
    private bool WasSetSince(IManagedProperty property)
    {
        // A binding takes the user's input too, so only what code has set stands in its way.
        if (_step.Old.Form != MarkupForm.Absent)
            return _differsFromLiteral && (_step.New.Form != MarkupForm.Expression || property.IsSetLocally);
        // One of the app's own controls may have set it in its constructor, which comes before.
        var isSetByOthers = _target == _objects.Root || _members.IsFrameworkType(_target.GetType());
        return _step.IsReachable && isSetByOthers && !_members.IsWindowGeometry(_target, _member)
            && property.IsSetLocally;
    }

    private bool DiffersFromLiteral(IManagedProperty property)
    {
        if (_step.Old.Literal is not { } literal
            || ValueKind.Of(property.Type, _transaction.Kinds) is not { } kind || !kind.CanRead(literal))
        {
            return false;
        }
        return (kind.Read(literal, property.Type), property.Value) switch
        {
            (double written, double actual) when _members.IsWindowGeometry(_target, _member) =>
                Math.Abs(written - actual) > 2,
            (double written, _) when _members.IsClamped(_target, _member, written) => false,
            // A brush that XAML has made is of another class than one that is parsed.
            ({ } written, { } actual) => !written.Equals(actual) && written.ToString() != actual.ToString(),
            var (written, actual) => written != actual,
        };
    }

    private void Reset(IManagedProperty property)
    {
        var (value, wasSet, hadExpression) = (property.Value, property.IsSetLocally, property.HasExpression);
        _transaction.OnUndo(() =>
        {
            property.Clear();
            if (hadExpression && _step.Old.Fragment is { } fragment)
                _patch.LoadOld(fragment, _objects.TargetOf(_step.Target));
            else if (wasSet || !Equals(property.Value, value))
                property.Value = value;
        });
        // One value or expression takes the place of another with no default between them, which others would see.
        if (_step.New.Form == MarkupForm.Absent || (hadExpression && _step.New.Form != MarkupForm.Expression))
            property.Clear();
    }

    private void ResetList()
    {
        var value = _member.GetValue(_target);
        var list = new LiveList(value ?? new List<object>());
        var items = list.Items;
        if (_step.Old.Form == MarkupForm.Absent)
        {
            _transaction.OnUndo(() => list.Restore(items));
            return;
        }
        // The list also has the classes that the control and the app's code have set.
        var classes = _member.Name == "Classes" ? _step.Old.Literal?.Split(' ') : null;
        if (_members.ClearTextOf(_target, _member) is { } restoreText)
            _transaction.OnUndo(restoreText);
        _transaction.OnUndo(() =>
        {
            if (value != _member.GetValue(_target))
                _member.SetValue(_target, value);
            list.Restore(items);
        });
        list.Restore(classes is null ? [] : items.FindAll(item => !classes.Contains(item)));
    }

    private void ResetDictionary()
    {
        var dictionary = _member.GetValue(_target);
        _transaction.Changed.Add(dictionary ?? _target);
        _transaction.OnUndo(() => _member.SetValue(_target, dictionary));
        // Entries that only code has added must stay.
        if (_step.Old.Form != MarkupForm.Absent || dictionary is null || _members.StoredEntries(dictionary).Count == 0)
            _member.SetValue(_target, _members.NewDictionary());
    }
}
