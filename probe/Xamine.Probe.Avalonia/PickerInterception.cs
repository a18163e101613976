using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using Avalonia.Platform.Storage;
using Xamine.Probe.Pickers;

namespace Xamine.Probe.AvaloniaUi;

/// <summary>Wraps each window's storage provider while a prepared result waits.</summary>
internal sealed class PickerInterception : IDisposable
{
    private readonly Dictionary<Window, IStorageProvider> _originals = [];
    private readonly IDisposable _following;

    public PickerInterception(PreparedPick pick, List<Window> windows)
    {
        void Intercept(Window window)
        {
            if (!_originals.TryAdd(window, window.StorageProvider))
                return;
            // A proxy is used because the interface gains members from one version to the next.
            var provider = DispatchProxy.Create<IStorageProvider, Provider>();
            ((Provider)provider).Behind = (window.StorageProvider, pick);
            Internals.SetStorageProvider(window, provider);
        }

        windows.ForEach(Intercept);
        _following = Window.WindowOpenedEvent.AddClassHandler<Window>((window, _) => Intercept(window));
    }

    public void Dispose()
    {
        _following.Dispose();
        foreach (var (window, original) in _originals)
            Internals.SetStorageProvider(window, original);
    }

    [SuppressMessage("Performance", "CA1852", Justification = "The proxy derives from it.")]
    internal class Provider : DispatchProxy
    {
        public (IStorageProvider Original, PreparedPick Pick) Behind { get; set; }

        protected override object? Invoke(MethodInfo? targetMethod, object?[]? args)
        {
            if (targetMethod?.Name.Contains("Picker", StringComparison.Ordinal) != true || !Behind.Pick.TryClaim())
                return targetMethod?.Invoke(Behind.Original, BindingFlags.DoNotWrapExceptions, null, args, null);
            var item = Behind.Pick.Path is { } path
                ? Internals.StorageItem(path, isFolder: targetMethod.Name.Contains("Folder", StringComparison.Ordinal))
                : null;
            var type = targetMethod.ReturnType.GenericTypeArguments[0];
            var result = typeof(Task).GetMethod(nameof(Task.FromResult))?.MakeGenericMethod(type)
                .Invoke(null, [ToResult(type, item)]);
            Behind.Pick.Finish(failure: null);
            return result;
        }

        /// <summary>A picker gives an item, a list of items, or a record that has one of those.</summary>
        private static object? ToResult(Type type, object? item)
        {
            if (type.IsAssignableTo(typeof(IStorageItem)))
                return item;
            if (type.IsInterface)
            {
                var items = Array.CreateInstance(type.GenericTypeArguments[0], item is null ? 0 : 1);
                if (item is not null)
                    items.SetValue(item, 0);
                return items;
            }

            var record = Internals.CreatePickerResult(type);
            if ((type.GetProperty("File") ?? type.GetProperty("Files")) is { } property)
                property.SetValue(record, ToResult(property.PropertyType, item));
            return record;
        }
    }
}
