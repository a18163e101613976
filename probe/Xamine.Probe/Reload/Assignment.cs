using Xamine.Probe.Experiments;

namespace Xamine.Probe.Reload;

/// <summary>Replaces the whole value of one member.</summary>
internal sealed class Assignment(
    AssignStep step, CompiledPatch patch, LiveObjects objects, ILiveMembers members, Transaction transaction)
{
    private readonly object _target = objects.Owner(step.Target);
    private readonly ClrMember _member = objects.Resolve(step.Member);

    public void Run()
    {
        var managed = members.Managed(_target, _member);
        var kind = new XamlDescriber(members).KindOf(_member);
        if (kind == MemberKind.Dictionary)
        {
            ResetDictionary();
        }
        else if (kind == MemberKind.List && (managed is null || step.Old.Form == MarkupForm.Items || step.New.Form == MarkupForm.Items))
        {
            ResetList();
        }
        else if (managed is null)
        {
            var value = _member.Type is null ? null : _member.GetValue(_target);
            transaction.OnUndo(() => _member.SetValue(_target, value));
        }
        else if (WasSetSince(managed))
        {
            transaction.Kept.Add(new KeptMember { Name = _member.Name, Source = patch.PositionAt(step.Line) });
            return;
        }
        else
        {
            Reset(managed);
        }

        if (step.New.Fragment is { } fragment)
            patch.Load(fragment, objects.TargetOf(step.Target));
    }

    /// <summary>The parent's markup, the view's code and the user all come after the markup, also in a new run.</summary>
    private bool WasSetSince(IManagedProperty property)
    {
        var isGeometry = members.IsWindowGeometry(_target, _member);
        if (step.Old.Form == MarkupForm.Absent)
        {
            // One of the app's own controls may have set it in its constructor, which comes before.
            var isSetByOthers = _target == objects.Root || members.IsFrameworkType(_target.GetType());
            return step.IsReachable && isSetByOthers && !isGeometry && property.IsSetLocally;
        }
        if (!step.IsReachable || step.Old.Literal is not { } literal
            || ValueKind.Of(property.Type, transaction.Kinds) is not { } kind || !kind.CanRead(literal))
        {
            return false;
        }
        return (kind.Read(literal, property.Type), property.Value) switch
        {
            (double written, double actual) when isGeometry => Math.Abs(written - actual) > 2,
            // A brush that XAML has made is of another class than one that is parsed.
            ({ } written, { } actual) => !written.Equals(actual) && written.ToString() != actual.ToString(),
            var (written, actual) => written != actual,
        };
    }

    private void Reset(IManagedProperty property)
    {
        var (value, wasSet, hadExpression) = (property.Value, property.IsSetLocally, property.HasExpression);
        transaction.OnUndo(() =>
        {
            property.Clear();
            if (hadExpression && step.Old.Fragment is { } fragment)
                patch.LoadOld(fragment, objects.TargetOf(step.Target));
            else if (wasSet || !Equals(property.Value, value))
                property.Value = value;
        });
        // One value or expression takes the place of another with no default between them, which others would see.
        if (step.New.Form == MarkupForm.Absent || (hadExpression && step.New.Form != MarkupForm.Expression))
            property.Clear();
    }

    private void ResetList()
    {
        var value = _member.GetValue(_target);
        var list = new LiveList(value ?? new List<object>());
        var items = list.Items;
        if (step.Old.Form == MarkupForm.Absent)
        {
            transaction.OnUndo(() => list.Restore(items));
            return;
        }
        // The list also has the classes that the control and the app's code have set.
        var classes = _member.Name == "Classes" ? step.Old.Literal?.Split(' ') : null;
        if (members.ClearTextOf(_target, _member) is { } restoreText)
            transaction.OnUndo(restoreText);
        transaction.OnUndo(() =>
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
        transaction.Exchanged.Add(dictionary ?? _target);
        transaction.OnUndo(() => _member.SetValue(_target, dictionary));
        // Entries that only code has added must stay.
        if (step.Old.Form != MarkupForm.Absent || dictionary is null || members.StoredEntries(dictionary).Count == 0)
            _member.SetValue(_target, members.NewDictionary());
    }
}
