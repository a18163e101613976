using System.Reflection;

namespace Xamine.Deltas.Emit;

/// <summary>Reflection on Roslyn. A member of an unknown shape throws <see cref="MissingMemberException"/>.</summary>
internal static class Members
{
    public const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;

    public static T Get<T>(object target, string name)
    {
        var type = target.GetType();
        var value = type.GetField(name, Any)?.GetValue(target) ?? type.GetProperty(name, Any)?.GetValue(target);
        return value is T typed ? typed : throw new MissingMemberException(type.Name, name);
    }

    public static object? Call(object target, string name, params object[] arguments) => target.GetType().InvokeMember(
        name, Any | BindingFlags.InvokeMethod | BindingFlags.DoNotWrapExceptions, null, target, arguments, null);

    public static async Task<object> CallAsync(object target, string name, params object[] arguments)
    {
        var result = Call(target, name, arguments)!;
        var task = result as Task ?? (Task)Call(result, nameof(ValueTask.AsTask))!;
        await task;
        return task.GetType().GetProperty("Result")?.GetValue(task) ?? task;
    }
}
