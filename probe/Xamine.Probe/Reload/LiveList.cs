using System.Collections;
using System.Reflection;

namespace Xamine.Probe.Reload;

/// <summary>A list of the app's. Some of Avalonia's have only the generic interface.</summary>
internal sealed class LiveList(object list)
{
    public List<object> Items => [.. ((IEnumerable)list).Cast<object>()];

    public int IndexOf(object item) => Items.FindIndex(each => ReferenceEquals(each, item));

    public void Insert(int index, object item) => Call(nameof(IList.Insert), index, item);

    public void RemoveAt(int index) => Call(nameof(IList.RemoveAt), index);

    /// <summary>Gives the list these items again. One that is in the right place is not touched.</summary>
    public void Restore(List<object> wanted)
    {
        var items = Items;
        for (var index = items.Count - 1; index >= 0; index--)
        {
            if (!wanted.Exists(each => ReferenceEquals(each, items[index])))
                RemoveAt(index);
        }
        for (var index = 0; index < wanted.Count; index++)
        {
            if (IndexOf(wanted[index]) < 0)
                Insert(index, wanted[index]);
        }
    }

    private void Call(string method, params object[] arguments)
    {
        var contract = list is IList
            ? typeof(IList)
            : list.GetType().GetInterface(typeof(IList<>).Name)
                ?? throw new NotSupportedException($"{Elements.TypeNames.Display(list.GetType())} is not a list");
        contract.GetMethod(method)?.Invoke(list, BindingFlags.DoNotWrapExceptions, null, arguments, null);
    }
}
