using System.Reflection;

namespace Xamine.Probe.Reload;

/// <summary>Runs a patch's steps on one instance. Each step pushes its undo before it changes anything.</summary>
internal sealed class PatchRun(CompiledPatch patch, LiveObjects objects, ILiveMembers members, Transaction transaction)
{
    public void Run()
    {
        // The names must still be the old ones while objects are looked for.
        patch.Patch.Steps.OfType<FindStep>().ToList().ForEach(objects.Find);
        var assignments = patch.Patch.Steps.OfType<AssignStep>()
            .ToDictionary(step => step, step => new Assignment(step, patch, objects, members, transaction));
        // A control that is half changed may clear its selection or cut its value, which no view model must see.
        foreach (var id in patch.Patch.Steps.Select(ChangedBy).OfType<uint>().Distinct().Where(objects.Has))
            transaction.AtEnd(members.SuspendWriting(objects[id]));
        patch.Patch.Names.ForEach(TakeName);
        foreach (var step in patch.Patch.Steps)
        {
            if (step is AssignStep assign)
                assignments[assign].Run();
            else
                Run(step);
        }
        patch.Patch.Names.ForEach(SetField);
    }

    private static uint? ChangedBy(IPatchStep step) => step switch
    {
        AssignStep assign => assign.Target,
        InsertStep insert => insert.Parent,
        RemoveStep remove => remove.Parent,
        _ => null,
    };

    private void Run(IPatchStep step)
    {
        switch (step)
        {
            case RemoveStep remove:
                Remove(remove);
                break;
            case InsertStep insert:
                Insert(insert);
                break;
            case WireStep wire:
                Wire(wire, wire.OldMethod, isAdded: false);
                Wire(wire, wire.NewMethod, isAdded: true);
                break;
            case RenameStep rename:
                Rename(objects[rename.Target], rename.Name);
                break;
            case EntriesStep entries:
                Replace(entries);
                break;
        }
    }

    private void TakeName(string name)
    {
        var holder = objects.Names.Find(name);
        transaction.OnUndo(() =>
        {
            objects.Names.Assign(name, holder);
            SetField(name);
        });
        objects.Names.Assign(name, null);
    }

    /// <summary>The XAML compilers make a field for each name that they see in a build.</summary>
    private void SetField(string name)
    {
        const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
        var element = objects.Names.Find(name);
        // A field of the app's own may have the name of an element that is in no field.
        if (patch.RootClass?.GetField(name, Own) is { } field
            && (field.FieldType.IsInstanceOfType(element) || members.KindOf(field.FieldType) == ObjectKind.Element))
        {
            field.SetValue(objects.Root, field.FieldType.IsInstanceOfType(element) ? element : null);
        }
    }

    private void Rename(object target, string? name)
    {
        var earlier = members.Rename(target, name);
        transaction.OnUndo(() => members.Rename(target, earlier));
        if (name is not null)
            objects.Names.Assign(name, target);
    }

    private void Wire(WireStep step, string? method, bool isAdded)
    {
        if (method is null)
            return;
        var (member, target) = (objects.Resolve(step.Member), objects[step.Target]);
        member.Wire(target, objects.Root, method, isAdded, members);
        transaction.OnUndo(() => member.Wire(target, objects.Root, method, !isAdded, members));
    }

    private void Remove(RemoveStep step)
    {
        var (parent, child) = (objects.Owner(step.Parent), objects[step.Child]);
        if (step.IsMoved)
            transaction.AtEnd(members.Hold(parent, child));
        transaction.Changed.Add(child);
        if (objects.ListOf(step.Parent, step.Member) is { } list)
        {
            var index = list.IndexOf(child) is >= 0 and var found ? found : throw objects.NotFound(step.Child);
            // A handler may throw after the child has gone, or before.
            transaction.OnUndo(() =>
            {
                if (list.IndexOf(child) < 0)
                    list.Insert(index, child);
            });
            list.RemoveAt(index);
        }
        else if (step.Member is { } name && objects.Resolve(name) is var member)
        {
            if (!ReferenceEquals(member.GetValue(parent), child))
                throw objects.NotFound(step.Child);
            transaction.OnUndo(() => member.SetValue(parent, child));
            Empty(parent, member);
        }
    }

    private void Insert(InsertStep step)
    {
        var parent = objects.Owner(step.Parent);
        var child = step.Fragment is null ? objects[step.Child] : null;
        if (objects.ListOf(step.Parent, step.Member) is { } list)
        {
            child = InsertInto(list, step, child);
        }
        else if (step.Member is { } name && objects.Resolve(name) is var member)
        {
            // Code has given the parent other content, which a restart would show too.
            if (members.Managed(parent, member) is not { IsSetLocally: false } && member.GetValue(parent) is not null)
                throw objects.NotFound(step.Parent);
            transaction.OnUndo(() => Empty(parent, member));
            if (step.Fragment is { } fragment)
                patch.Load(fragment, objects.TargetOf(step.Parent));
            else
                member.SetValue(parent, child);
            child = member.GetValue(parent);
        }
        objects.Add(step.Child, child ?? throw objects.NotFound(step.Parent), step.Parent);
        transaction.Changed.Add(child);
    }

    /// <summary>A fragment adds its child at the end of the list, from where it is moved to its place.</summary>
    private object InsertInto(LiveList list, InsertStep step, object? child)
    {
        int PlaceOf(uint id) => list.IndexOf(objects[id]) is >= 0 and var index ? index : throw objects.NotFound(id);
        var place = step.After is { } after ? PlaceOf(after) + 1 : step.Before is { } before ? PlaceOf(before) : 0;
        var items = list.Items;
        transaction.OnUndo(() => list.Restore(items));
        if (child is null)
        {
            patch.Load(step.Fragment ?? 0, objects.TargetOf(step.Parent));
            child = list.Items.ElementAtOrDefault(items.Count) ?? throw objects.NotFound(step.Parent);
            if (place == items.Count)
                return child;
            list.RemoveAt(items.Count);
        }
        list.Insert(place, child);
        return child;
    }

    private void Empty(object parent, ClrMember member)
    {
        if (members.Managed(parent, member) is { } managed)
            managed.Clear();
        else
            member.SetValue(parent, null);
    }

    private void Replace(EntriesStep step)
    {
        var (dictionary, keys) = (objects.Owner(step.Dictionary), members.NewDictionary());
        patch.Load(step.Keys, new FragmentTarget([keys], objects.Names));
        foreach (var key in members.StoredEntries(keys).Keys)
        {
            var stored = members.StoredEntries(dictionary)[key];
            transaction.OnUndo(() => members.SetEntry(dictionary, key, stored));
            members.SetEntry(dictionary, key, null);
        }
        transaction.Changed.Add(dictionary);
        if (step.Entries is { } entries)
            patch.Load(entries, objects.TargetOf(step.Dictionary));
        var added = members.StoredEntries(keys).Keys.Cast<object>()
            .Select(key => members.StoredEntries(dictionary)[key]);
        transaction.Changed.UnionWith(added.OfType<object>());
    }
}
