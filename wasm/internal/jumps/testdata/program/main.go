// This program leaves functions and resumes them in each way that Go has.
package main

import "runtime"

type node struct{ next *node }

// depth grows the stack.
func depth(n *node) int {
	if n == nil {
		return 0
	}
	return 1 + depth(n.next)
}

func recoveries(fail func(int)) (count int) {
	for i := range 100 {
		func() {
			defer func() {
				if recover() != nil {
					count++
				}
			}()
			fail(i)
		}()
	}
	return count
}

func main() {
	var list, missing *node
	for range 1500 {
		list = &node{list}
	}
	runtime.GC()
	println("depth", depth(list))
	println("recovered", recoveries(func(int) { list = missing.next }), "nil pointers")
	var none []*node
	println("recovered", recoveries(func(i int) { list = none[i] }), "bad indexes")

	numbers := make(chan int)
	go func() {
		defer close(numbers)
		for i := range 100 {
			numbers <- i
		}
	}()
	sum := 0
	for number := range numbers {
		sum += number
	}
	println("received", sum)
}
