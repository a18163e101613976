using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Xamine.Probe.Preview;

/// <summary>Implements an interface that is known only at run time, even an internal one.</summary>
[SuppressMessage("Performance", "CA1852", Justification = "The runtime derives from it.")]
public class Interceptor : DispatchProxy
{
    private Func<MethodInfo, object?[], object?>? _answer;

    public static object For(Type contract, Func<MethodInfo, object?[], object?> answer)
    {
        var create = typeof(DispatchProxy).GetMethod(nameof(Create), 2, Type.EmptyTypes)
            ?.MakeGenericMethod(contract, typeof(Interceptor));
        var proxy = create?.Invoke(null, null) as Interceptor
            ?? throw new NotSupportedException($"{contract} cannot be implemented.");
        proxy._answer = answer;
        return proxy;
    }

    protected override object? Invoke(MethodInfo? targetMethod, object?[]? args) =>
        targetMethod is null ? null : _answer?.Invoke(targetMethod, args ?? []);
}
